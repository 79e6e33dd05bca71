//! `runeloom serve`: hosts worlds until it is told to stop.

mod greeting;
mod limits;
mod listening;
mod public;
mod sign_in;

use std::{
    io::{self, Write},
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::ValueHint;
use limits::LimitArgs;
pub use limits::within;
use listening::{listen, parse_address};
use public::PublicArgs;
use sign_in::SignInArgs;
use tokio::runtime;
use tracing::info;

use super::{
    Failure, Result,
    data::{self, CONTENT, DATA},
    inputs::enclosing_world,
    log::{self, LogArgs},
    report,
    signal::stop_signal,
    tell,
};
use crate::{
    content::Store,
    format::printable,
    gallery,
    host::{Host, Metrics, Worlds, WorldsError},
    machine,
    protocol::Limits,
    saves::Sqlite,
    server,
    world::FOLDERS,
};

/// Threads for the blocking work of requests. With many more, they would crowd out the rooms' own.
const WEB_JOBS: usize = 32;
/// Rules run on the runtime's threads, so those get the stack of a main thread.
const STACK: usize = 8 << 20;
/// With fewer files than this, saves and reloads would fail at random.
const FEWEST_FILES: usize = 128;

#[derive(clap::Args)]
pub struct Args {
    /// Folders to host, each holding `world/` and `assets/` [default: the world that this folder
    /// is in, else the built-in one]
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub dirs: Vec<PathBuf>,
    /// The address to listen on; port 0 takes any free port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7878", value_parser = parse_address)]
    bind: SocketAddr,
    /// Let other machines on the network join, and print their link as a QR code
    #[arg(long)]
    lan: bool,
    /// Where rooms are saved [default: runeloom-data, here or in the world that was found]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    data: Option<PathBuf>,
    /// Open the lobby in a browser
    #[arg(long)]
    open: bool,
    /// A TOML file with values for these flags
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    public: PublicArgs,
    #[command(flatten)]
    pub log: LogArgs,
    #[command(flatten)]
    sign_in: SignInArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(mut args: Args) -> Result {
    check_files(&args.limits.limits())?;
    let found = args.dirs.is_empty().then(|| enclosing_world(None)).flatten();
    let home = found.clone().filter(|dir| dir != Path::new(".")).unwrap_or_default();
    let data = args.data.take().unwrap_or_else(|| home.join(DATA));
    args.dirs.extend(found);
    check_privacy(&args, &data)?;
    let (provider, tls) = (args.sign_in.provider()?, args.public.tls()?);
    let runtime = threads("rooms").build()?;
    let web = threads("web").max_blocking_threads(WEB_JOBS).build()?;
    let _entered = runtime.enter();
    if args.lan && args.bind.ip().is_loopback() {
        args.bind.set_ip(Ipv4Addr::UNSPECIFIED.into());
    }
    let listener = listen(args.bind, "--bind")?;
    let monitor = args.public.metrics_bind.map(|it| listen(it, "--metrics-bind")).transpose()?;
    let address = listener.local_addr()?;
    let public_link = args.public.public_url.as_ref().map(ToString::to_string);
    let base = public_link.clone().or_else(|| server::shared_link(address));
    let host = open_host(&args, &data, base)?;
    let stop = stop_signal()?;

    let scheme = if tls.is_some() { "https" } else { "http" };
    let link = format!("{scheme}://{}/", server::local_address(address));
    writeln!(io::stdout(), "{link}")?;
    tell(&greeting::words(&host, &data, address, public_link.is_some()));
    let to_scan = host.base.as_ref().filter(|_| args.lan && !log::is_json());
    if let Some(code) = to_scan.and_then(|link| greeting::qr_code(link, log::has_colour())) {
        tell(&code);
    }
    if let Some(monitor) = &monitor {
        let address = server::local_address(monitor.local_addr()?);
        tell(&format!("Metrics are at http://{address}/metrics"));
    }
    if args.open {
        greeting::open_browser(public_link.unwrap_or(link));
    }
    let options = server::Options {
        mirror: args.public.content_url,
        allowed: args.public.allow_host,
        public: args.public.public_url,
        proxies: args.public.trust_proxy,
        provider,
        tls,
        monitor,
    };
    runtime.block_on(server::serve(listener, host, web.handle().clone(), options, async {
        stop.await;
        info!("saving and stopping");
    }));
    Ok(())
}

fn threads(name: &str) -> runtime::Builder {
    let mut builder = runtime::Builder::new_multi_thread();
    builder.enable_all().thread_name(name).thread_stack_size(STACK);
    builder
}

fn check_files(limits: &Limits) -> Result {
    match machine::open_files(FEWEST_FILES) {
        FEWEST_FILES => Ok(()),
        files => Err(Failure::new(format!(
            "this process may open only {files} files, and a server needs {FEWEST_FILES}; {}",
            machine::more_files(server::files_for(limits))
        ))),
    }
}

/// Players can download every file of a world.
fn check_privacy(args: &Args, data: &Path) -> Result {
    let private = [
        ("--data", Some(data)),
        ("--tls-key", args.public.tls_key.as_deref()),
        ("--oidc-secret-file", args.sign_in.oidc_secret_file.as_deref()),
    ];
    for (flag, path) in private {
        if let Some(path) = path.filter(|path| args.dirs.iter().any(|it| is_published(path, it))) {
            return Err(Failure::new(format!(
                "`{}` is among a world's files, which players can download; choose another \
                 place with {flag}",
                path.display()
            )));
        }
    }
    Ok(())
}

/// Whether `path`, which need not exist yet, is among the files of the world in `dir`.
fn is_published(path: &Path, dir: &Path) -> bool {
    let path = Path::new(".").join(path);
    let Some(existing) = path.ancestors().find(|it| it.exists()) else { return false };
    let (Ok(real), Ok(dir)) = (existing.canonicalize(), dir.canonicalize()) else { return false };
    let path = real.join(path.strip_prefix(existing).unwrap_or(&path));
    FOLDERS.iter().any(|folder| path.starts_with(dir.join(folder)))
}

fn open_host(args: &Args, data: &Path, base: Option<String>) -> Result<Arc<Host>> {
    data::check_writable(data)?;
    let storage = Sqlite::open(data).map_err(|error| data::unusable(data, error))?;
    let gallery = gallery::Store::open(data).map_err(|error| data::unusable(data, error))?;
    let store = Store::open(data.join(CONTENT)).map_err(|error| data::unusable(data, error))?;
    let metrics = Arc::new(Metrics::new());
    let mut worlds = Worlds::new(store, metrics.clone(), report);
    let added = match &args.dirs[..] {
        [] => worlds.add_built_in(),
        dirs => dirs.iter().try_for_each(|dir| {
            worlds.add_folder(dir).inspect_err(|error| {
                if dirs.len() > 1 && matches!(error, WorldsError::Invalid(_)) {
                    tell(&printable(&format!("In {}:", dir.display())));
                }
            })
        }),
    };
    match added {
        Ok(()) => {
            Ok(Host::new(worlds, Arc::new(storage), gallery, base, metrics, args.limits.limits()))
        }
        Err(WorldsError::Invalid(problems)) => Err(problems.into()),
        Err(error) => Err(Failure::new(error)),
    }
}
