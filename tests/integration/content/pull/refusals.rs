//! Stores whose every hash is right, and whose listings are not.

use runeloom::content::{Hash, MAX_DEPTH, MAX_LISTING_BYTES, MAX_SIZE, Store};

use super::{Mock, held, publish, pull};
use crate::support::Folder;

#[test]
fn each_kind_of_bad_listing_is_refused_and_changes_nothing() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    let good = publish(&folder, &[("fox", "red")]);
    pull(&folder, &server.url).succeeds();

    let store = Store::open(folder.path().join("store")).unwrap();
    let list = |lines: &[(Hash, u64, &str)]| {
        let lines = lines.iter().map(|(hash, size, name)| format!("{hash} {size} {name}\n"));
        store.put(format!("runeloom-tree 1\n{}", lines.collect::<String>()).into()).unwrap()
    };
    let [file, red] = ["cub", "red"].map(|text| store.put(text.into()).unwrap());
    let den = list(&[(file, 3, "cub")]);
    let nested = |depth| (1..depth).fold(den, |below, _| list(&[(below, 3, "a/")]));
    let doubled = (0..21).fold(den, |it, n| list(&[(it, 3 << n, "a/"), (it, 3 << n, "b/")]));
    for (root, cause) in [
        (list(&[(den, 3, "../")]), "starts with a dot"),
        (list(&[(file, 3, ".profile")]), "starts with a dot"),
        (list(&[(file, 3, "a/../../cub")]), "slash"),
        (list(&[(file, 3, "/cub")]), "slash"),
        (list(&[(file, 3, "a\\cub")]), "backslash"),
        (list(&[(file, 3, "a\x1b[2J")]), "control character"),
        (list(&[(file, 3, "a"), (file, 3, "a")]), "repeated"),
        (list(&[(file, 3, "b"), (file, 3, "a")]), "out of order"),
        (list(&[(file, 3, "a"), (den, 3, "a/")]), "same name"),
        (list(&[(file, 3, "A"), (file, 3, "a")]), "same name"),
        (list(&[(file, 2, "a")]), "the 2 bytes"),
        (list(&[(file, 4, "a")]), "the 4 bytes"),
        (list(&[(file, 3, "a"), (file, 0, "b")]), "the 0 bytes"),
        (list(&[(red, 4, "fox")]), "the 4 bytes"),
        (list(&[(den, 4, "a/")]), "holds 3 bytes, not 4"),
        (list(&[(list(&[]), 0, "a/")]), "empty folder"),
        (list(&[(file, 3, "a/")]), "not a valid listing"),
        (nested(MAX_DEPTH + 1), "at most 32 names in one path"),
        (doubled, "at most 1000000 files and folders"),
        (list(&[(file, MAX_SIZE + 1, "a")]), "at most 1099511627776 bytes in all"),
        (store.put(vec![b'x'; MAX_LISTING_BYTES as usize + 1].into()).unwrap(), "in one listing"),
    ] {
        folder.write("store/roots/main", format!("{root}\n"));
        pull(&folder, &server.url).fails_with(&[cause]);
        assert_eq!(held(&folder), good);
    }

    folder.write("store/roots/main", format!("{}\n", nested(MAX_DEPTH)));
    assert_eq!(pull(&folder, &server.url).succeeds(), held(&folder));
}
