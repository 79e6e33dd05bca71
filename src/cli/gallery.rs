//! `runeloom gallery`: the operator's hand on the gallery, with or without a server running.

use std::io::{self, Write};

use super::{
    Failure, Result,
    data::{DataArgs, unusable},
};
use crate::{
    format::printable,
    gallery::{FILE, Store},
    protocol::{GalleryCard, GalleryId, GallerySearch},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    deed: Deed,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(clap::Subcommand)]
enum Deed {
    /// Print each level's number, world, plays, solvers, author and name, newest first
    List {
        /// Only levels with all of these in their name, their goal or their author's name
        words: Vec<String>,
    },
    /// Remove a level and its scores for good
    Remove {
        /// As `list` prints it, and as it stands in the level's link
        number: GalleryId,
    },
    /// Remove every score under a player's name for good
    RemoveScores {
        /// Exactly as the boards show it
        name: String,
    },
}

pub fn run(Args { deed, data }: Args) -> Result {
    let data = data.folder();
    let folder = data.display();
    if !data.join(FILE.name).is_file() {
        let reason = format!("`{folder}` holds no gallery; name the data folder with --data");
        return Err(Failure::new(reason));
    }
    let store = Store::open(&data).map_err(|error| unusable(&data, error))?;
    tokio::runtime::Builder::new_current_thread().build()?.block_on(carry_out(deed, &store))
}

async fn carry_out(deed: Deed, store: &Store) -> Result {
    let done = match deed {
        Deed::List { words } => return list(store, &words.join(" ")).await,
        Deed::Remove { number } => {
            store.remove_level(number, None).await.map_err(Failure::new)?;
            format!("Removed level {number} and its scores.")
        }
        Deed::RemoveScores { name } => {
            match store.remove_scores(name.clone()).await.map_err(Failure::new)? {
                0 => return Err(Failure::new(format!("no score is under the name `{name}`"))),
                1 => "Removed 1 design.".into(),
                count => format!("Removed {count} designs."),
            }
        }
    };
    Ok(writeln!(io::stdout(), "{done}")?)
}

async fn list(store: &Store, text: &str) -> Result {
    writeln!(io::stdout(), "number\tworld\tplays\tsolvers\tauthor\tname")?;
    for page in 0.. {
        let search = GallerySearch { text: text.into(), page, ..GallerySearch::default() };
        let found = store.search(search, None, None).await.map_err(Failure::new)?;
        for GalleryCard { id, world, plays, solvers, author, name, .. } in found.levels {
            let [author, name] =
                [author, name].map(|text| printable(&text.replace(['\t', '\n'], " ")));
            writeln!(io::stdout(), "{id}\t{world}\t{plays}\t{solvers}\t{author}\t{name}")?;
        }
        if page + 1 >= found.pages {
            break;
        }
    }
    Ok(())
}
