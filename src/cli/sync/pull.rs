//! `runeloom sync pull`.

use std::{
    io::{self, Write},
    path::PathBuf,
    thread,
    time::Duration,
};

use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use crate::{
    cli::{Failure, Result, counted, tell},
    content::{Error, Hash, Pull},
    format::printable,
};

const POLL: Duration = Duration::from_millis(500);
/// The pause doubles up to this while pulls fail, since each reads the whole folder.
const LONGEST_PAUSE: Duration = Duration::from_secs(16);

#[derive(clap::Args)]
pub struct Args {
    /// Where the store's `roots/` and `objects/` are served, or a Runeloom server's address
    url: String,
    /// The folder to update, which is made if need be
    dir: PathBuf,
    /// The root to pull; on a Runeloom server, a world's id
    #[arg(long, value_name = "NAME", default_value = "main")]
    name: String,
    /// Keep what is fetched in this store, which other pulls may share
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Go on, and pull each new root
    #[arg(long)]
    watch: bool,
}

pub fn run(args: Args) -> Result {
    let mut pull = Pull::new(&args.url, args.dir).name(&args.name);
    if let Some(cache) = args.cache {
        pull = pull.cache(cache);
    }
    let root = once(&mut pull).map_err(|error| match error {
        Error::NoRoot { .. } => Failure::new(format!(
            "{error}; check the store's address, and give the root's name with `--name`: on a \
             Runeloom server, that is a world's id"
        )),
        _ => Failure::new(error),
    })?;
    writeln!(io::stdout(), "{root}")?;
    if args.watch { follow(&mut pull, root) } else { Ok(()) }
}

fn follow(pull: &mut Pull, mut held: Hash) -> Result {
    let (mut pause, mut complaint) = (POLL, String::new());
    loop {
        thread::sleep(pause);
        match pull.root().and_then(|root| if root == held { Ok(root) } else { once(pull) }) {
            Ok(root) => {
                if root != held {
                    writeln!(io::stdout(), "{root}")?;
                }
                (held, pause, complaint) = (root, POLL, String::new());
            }
            Err(error) => {
                let said = format!("warning: {error}. It will try again.");
                if said != complaint {
                    tell(&printable(&said));
                }
                (pause, complaint) = (LONGEST_PAUSE.min(pause * 2), said);
            }
        }
    }
}

fn once(pull: &mut Pull) -> std::result::Result<Hash, Error> {
    let style = "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left";
    let style = ProgressStyle::with_template(style).expect("a valid template");
    let bar = ProgressBar::no_length().with_style(style);
    let pulled = pull.run(|done, total| {
        bar.update(|bar| {
            bar.set_len(total);
            bar.set_pos(done);
        });
    });
    bar.finish_and_clear();
    let pulled = pulled?;
    for path in &pulled.kept {
        tell(&printable(&format!("warning: kept `{}`, which was changed here", path.display())));
    }
    let (written, fetched) = (counted(pulled.written, "file"), HumanBytes(pulled.fetched));
    tell(&format!("Wrote {written} and removed {}; fetched {fetched}.", pulled.removed));
    Ok(pulled.root)
}
