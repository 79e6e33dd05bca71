//! Pins the public Rust API, as read from the source with bodies and private parts left out.

use std::{collections::BTreeSet, fs, path::Path};

use runeloom::content::*;
use syn::{Attribute, Fields, ImplItem, Item, Type, UseTree, Visibility, parse_quote};

use crate::support::repository;

fn items(file: &Path) -> Vec<Item> {
    syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items
}

fn items_under(folder: &Path) -> Vec<Item> {
    let paths: BTreeSet<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.iter().flat_map(|it| if it.is_dir() { items_under(it) } else { items(it) }).collect()
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn names_in(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(path) => names_in(&path.tree),
        UseTree::Name(name) => vec![name.ident.to_string()],
        UseTree::Group(group) => group.items.iter().flat_map(names_in).collect(),
        UseTree::Rename(_) | UseTree::Glob(_) => panic!("export each item by its own name"),
    }
}

/// Keeps the attributes that a user's code can tell.
fn trim(attributes: &mut Vec<Attribute>) {
    let is_hidden = |it: &Attribute| it.path().is_ident("doc") && it.meta.require_list().is_ok();
    let tells = ["derive", "non_exhaustive", "cfg", "from", "deprecated"];
    attributes.retain(|it| is_hidden(it) || tells.iter().any(|name| it.path().is_ident(name)));
}

/// The item as a user sees it, if it is one of `exported` or belongs to one.
fn outside(mut item: Item, exported: &BTreeSet<String>) -> Option<Item> {
    let is_ours = |vis: &Visibility, name: &syn::Ident| {
        is_public(vis) && exported.contains(&name.to_string())
    };
    match &mut item {
        Item::Const(it) if is_ours(&it.vis, &it.ident) => trim(&mut it.attrs),
        Item::Type(it) if is_ours(&it.vis, &it.ident) => trim(&mut it.attrs),
        Item::Trait(it) if is_ours(&it.vis, &it.ident) => trim(&mut it.attrs),
        Item::Fn(it) if is_ours(&it.vis, &it.sig.ident) => {
            trim(&mut it.attrs);
            it.block.stmts.clear();
        }
        Item::Struct(it) if is_ours(&it.vis, &it.ident) => {
            trim(&mut it.attrs);
            let mut shown: Vec<_> =
                it.fields.iter().filter(|it| is_public(&it.vis)).cloned().collect();
            shown.iter_mut().for_each(|field| trim(&mut field.attrs));
            shown.extend((shown.len() < it.fields.len()).then(|| parse_quote!(private: _)));
            it.fields = Fields::Named(parse_quote!({ #(#shown),* }));
        }
        Item::Enum(it) if is_ours(&it.vis, &it.ident) => {
            trim(&mut it.attrs);
            for variant in &mut it.variants {
                trim(&mut variant.attrs);
                variant.fields.iter_mut().for_each(|field| trim(&mut field.attrs));
            }
        }
        Item::Impl(it) => {
            let Type::Path(own) = &*it.self_ty else { return None };
            exported.get(&own.path.segments.last()?.ident.to_string())?;
            trim(&mut it.attrs);
            let is_trait = it.trait_.is_some();
            it.items.retain_mut(|member| match member {
                ImplItem::Fn(function) => {
                    trim(&mut function.attrs);
                    function.block.stmts.clear();
                    is_public(&function.vis)
                }
                ImplItem::Const(constant) => is_public(&constant.vis),
                _ => true,
            });
            (is_trait || !it.items.is_empty()).then_some(())?;
        }
        _ => return None,
    }
    Some(item)
}

/// The public lines of a module's own file, which only declares and exports.
fn exports(file: &Path) -> Vec<Item> {
    let mut items = items(file);
    items.retain_mut(|item| {
        let (attributes, visibility) = match item {
            Item::Mod(it) => (&mut it.attrs, &it.vis),
            Item::Use(it) => (&mut it.attrs, &it.vis),
            _ => panic!("{} should only declare modules and export items", file.display()),
        };
        trim(attributes);
        is_public(visibility)
    });
    items
}

#[test]
fn the_rust_api_is_as_promised() {
    let source = repository().join("src");
    let content = exports(&source.join("content/mod.rs"));
    let exported = content.iter().flat_map(|item| match item {
        Item::Use(it) => names_in(&it.tree),
        _ => panic!("`content` has no public modules"),
    });
    let exported = exported.collect();
    let inside = items_under(&source.join("content")).into_iter();
    let mut items = [exports(&source.join("lib.rs")), content].concat();
    items.extend(inside.filter_map(|item| outside(item, &exported)));
    let api = prettyplease::unparse(&syn::File { shebang: None, attrs: Vec::new(), items });
    let folder = repository().join("tests/promises");
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("rust-api", api);
    });
}

/// No source says that a type may cross threads, so the compiler is asked.
const _: () = {
    const fn crosses_threads<T: Send + Sync + 'static>() {}
    crosses_threads::<(Error, Hash, ParseHashError, Object, Change, Snapshot, Store, Published)>();
    crosses_threads::<(Scan, Scanner, Warning, WatchOptions, Watcher)>();
    crosses_threads::<(Pull, Pulled, Pruned, Verified)>();
};
