//! `runeloom serve`: hosts worlds until it is told to stop.

use std::{
    io::{self, ErrorKind, Write},
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
    thread,
};

use tokio::{
    net::{TcpListener, TcpSocket},
    runtime,
};
use tracing::{info, warn};

use super::{
    Failure, Result, inputs::enclosing_world, limits::LimitArgs, report, sign_in::SignInArgs, tell,
};
use crate::{
    content::Store,
    format::printable,
    gallery,
    host::{Host, Metrics, Worlds, WorldsError},
    saves::Sqlite,
    server,
    world::FOLDERS,
};

pub const DATA: &str = "runeloom-data";
const DEFAULT_PORT: u16 = 7878;
/// How many connections may wait to be accepted, as when a whole audience comes back at once.
const BACKLOG: u32 = 4096;
/// Threads for the blocking work of requests. With many more, they would crowd out the rooms' own.
const WEB_JOBS: usize = 32;
/// Rules run on the runtime's threads, so those get the stack of a main thread.
const STACK: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Folders to host, each holding `world/` and `assets/` [default: the world that this folder
    /// is in, else the built-in one]
    #[arg(value_name = "DIR")]
    dirs: Vec<PathBuf>,
    /// The address to listen on; port 0 takes any free port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7878", value_parser = parse_address)]
    bind: SocketAddr,
    /// Let other machines on the network join
    #[arg(long)]
    lan: bool,
    /// Also answer to this name, besides IP addresses, localhost and the machine's own; repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow_host: Vec<server::HostName>,
    /// Where rooms are saved [default: runeloom-data, here or in the world that was found]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Send browsers to a static server that holds a store from `runeloom publish`; they come
    /// back here for what it lacks
    #[arg(long, value_name = "URL")]
    content_url: Option<server::ContentUrl>,
    /// Open the lobby in a browser
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    sign_in: SignInArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(mut args: Args) -> Result {
    let found = args.dirs.is_empty().then(|| enclosing_world(None)).flatten();
    let home = found.clone().filter(|dir| dir != Path::new(".")).unwrap_or_default();
    let data = args.data.take().unwrap_or_else(|| home.join(DATA));
    args.dirs.extend(found);
    let provider = args.sign_in.provider()?;
    let runtime = threads("rooms").build()?;
    let web = threads("web").max_blocking_threads(WEB_JOBS).build()?;
    let _entered = runtime.enter();
    let mut address = args.bind;
    if args.lan && address.ip().is_loopback() {
        address.set_ip(Ipv4Addr::UNSPECIFIED.into());
    }
    let listener = listen(address).map_err(|error| cannot_listen(address, &error))?;
    let address = listener.local_addr()?;
    let host = open_host(&args, &data, server::shared_link(address))?;
    let stop = stop_signal()?;

    let link = server::local_link(address);
    writeln!(io::stdout(), "{link}")?;
    tell(&greeting(&host, &data, address));
    if args.open {
        open_browser(link);
    }
    let options = server::Options { mirror: args.content_url, allowed: args.allow_host, provider };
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

fn parse_address(text: &str) -> std::result::Result<SocketAddr, String> {
    let numeric = text.replacen("localhost", "127.0.0.1", 1);
    let port_only =
        || Some((Ipv4Addr::LOCALHOST, text.trim_start_matches(':').parse().ok()?).into());
    let ip_only = || Some((numeric.parse::<IpAddr>().ok()?, DEFAULT_PORT).into());
    let address = numeric.parse().ok().or_else(ip_only).or_else(port_only);
    address.ok_or_else(|| "give an IP address, a port, or both, as in 127.0.0.1:7878".into())
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // Lets a restarted server have its port back. On Windows it would let it steal a live one.
    socket.set_reuseaddr(!cfg!(windows))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

fn cannot_listen(address: SocketAddr, error: &io::Error) -> Failure {
    Failure::new(match error.kind() {
        ErrorKind::AddrInUse => {
            format!("{address} is taken; stop what is using it, or choose another port with --bind")
        }
        _ => format!("can't listen on {address}: {error}"),
    })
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
    let unusable = |cause: &dyn std::fmt::Display| {
        Failure::new(format!("can't use the data folder `{}`: {cause}", data.display()))
    };
    if args.dirs.iter().any(|dir| is_published(data, dir)) {
        return Err(unusable(
            &"players can download all that is there; choose another with --data",
        ));
    }
    let storage = Sqlite::open(data).map_err(|error| unusable(&error))?;
    let gallery = gallery::Store::open(data).map_err(|error| unusable(&error))?;
    let store = Store::open(data.join("content")).map_err(|error| unusable(&error))?;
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

fn greeting(host: &Host, data: &Path, address: SocketAddr) -> String {
    let names: Vec<_> = host.worlds.all().map(|world| world.name().to_owned()).collect();
    let friends = match &host.base {
        Some(link) => format!("Friends on your network can open {link}"),
        None if address.ip().is_loopback() => {
            "Only this machine can join; --lan lets friends in.".into()
        }
        None => "This machine seems to be on no network, so links work only here.".into(),
    };
    let (names, data) = (names.join(", "), data.display());
    printable(&format!("Hosting {names}, with rooms saved in {data}. Ctrl+C stops it.\n{friends}"))
}

/// Listens from now on, so that no signal after the link is printed can end the process unflushed.
#[cfg(unix)]
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

fn open_browser(link: String) {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    // Some openers last as long as the browser does.
    thread::spawn(move || {
        let mut command = Command::new(opener);
        command.arg(link).env_remove(super::sign_in::SECRET);
        let ran = command.stdin(Stdio::null()).stdout(Stdio::null()).status();
        if let Err(error) = ran {
            warn!("can't open a browser with {opener}: {error}");
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_leave_out_its_port_or_its_ip() {
        for (text, meant) in [
            ("0.0.0.0:80", "0.0.0.0:80"),
            ("localhost:0", "127.0.0.1:0"),
            ("9000", "127.0.0.1:9000"),
            (":9000", "127.0.0.1:9000"),
            ("::1", "[::1]:7878"),
        ] {
            assert_eq!(parse_address(text), Ok(meant.parse().unwrap()));
        }
        assert!(parse_address("example:80").is_err() && parse_address("70000").is_err());
    }
}
