//! Joins the rules' declarations into one rulebook, and checks what they say about one another.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::declaration::{Declaration, Mark, Scope};
use crate::{
    format::{Diagnostic, Unknown, WorldFile, asset_path, find_name},
    model::*,
    sim::{Class, Layout, MAX_FLAGS, MAX_TAGS, Memory, Rulebook, Tags, Traits},
};

/// The most rules of one class.
const MAX_KINDS: usize = 500;
const MAX_SHARED_MEMORIES: usize = 64;

type Declarations = [Vec<Arc<Declaration>>; 4];

pub fn link(
    mut all: Vec<Arc<Declaration>>,
    basics: &WorldFile,
) -> Result<(Rulebook, Declarations), Vec<Diagnostic>> {
    all.sort_by_key(|it| (it.class, it.family, it.order, it.kind.id.clone()));
    let marks = shared(
        &all,
        "mark",
        MAX_FLAGS,
        |it| it.marks.iter().map(|mark| (&mark.id, mark)).collect(),
        |a, b| (&a.sprite, &a.tags, a.fades) == (&b.sprite, &b.tags, b.fades),
    )?;
    let wishes = shared(
        &all,
        "wish",
        MAX_FLAGS,
        |it| it.wishes.iter().map(|it| (it, it)).collect(),
        |_, _| true,
    )?;
    let wishes: Vec<Name> = wishes.into_iter().cloned().collect();
    let tags = tags(&all, &marks, basics)?;
    let errors: Vec<Diagnostic> = all.iter().filter_map(|it| check(it, &all, &tags)).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let set = |names: &[Name], among: &[Name]| -> Tags {
        (0..among.len())
            .filter(|&bit| names.contains(&among[bit]))
            .fold(0, |set, bit| set | 1 << bit)
    };
    let by_class =
        Class::ALL.map(|class| all.iter().filter(|it| it.class == class).cloned().collect());
    let traits = by_class.each_ref().map(|declarations: &Vec<Arc<Declaration>>| {
        let traits = declarations.iter().map(|it| Traits {
            hooks: it.hooks,
            tags: set(&it.tags, &tags),
            avoids: set(&it.avoids, &tags),
            wishes: set(&it.wishes, &wishes) as u16,
            marks: (marks.iter().zip(0..))
                .map(|(mark, bit)| u16::from(it.marks.iter().any(|own| own.id == mark.id)) << bit)
                .sum(),
            memory: memories(it, Scope::Own).cloned().collect(),
        });
        traits.collect()
    });
    let tag =
        |name: &str| find_name("tag", name, tags.iter().map(|tag| &**tag)).map(|bit| 1 << bit);
    let mut avoided = basics.wisp_avoids.iter().map(|name| name.resolve(tag));
    let wisp = Traits {
        tags: tag(WISP).unwrap_or_default(),
        avoids: avoided
            .try_fold(0, |all: Tags, tag| tag.map(|tag| all | tag))
            .map_err(|error| vec![*error])?,
        ..Traits::default()
    };
    let book = Rulebook {
        traits,
        mark_tags: (marks.iter())
            .map(|mark| set(&mark.tags, &tags) | set(std::slice::from_ref(&mark.id), &tags))
            .collect(),
        fading_marks: marks.iter().zip(0..).map(|(mark, bit)| u16::from(mark.fades) << bit).sum(),
        wisp,
        wisp_memory: shared_memory(&all, Scope::Wisp)?,
        level_memory: shared_memory(&all, Scope::Level)?,
        catalogue: catalogue(&by_class, &marks, tags, basics).map_err(|error| vec![*error])?,
        wishes,
    };
    Ok((book, by_class))
}

fn memories(declaration: &Declaration, scope: Scope) -> impl Iterator<Item = &Memory> {
    declaration.memory.iter().filter(move |(own, _)| *own == scope).map(|(_, memory)| memory)
}

fn shared_memory(all: &[Arc<Declaration>], scope: Scope) -> Result<Layout, Vec<Diagnostic>> {
    let found = shared(
        all,
        "memory",
        MAX_SHARED_MEMORIES,
        |it| memories(it, scope).map(|it| (&it.name, it)).collect(),
        |a, b| a == b,
    )?;
    Ok(Layout::new(&found.into_iter().cloned().collect::<Vec<_>>(), &[]))
}

/// Things that any rule may declare under a name, sorted by it. Rules that share one must agree.
fn shared<'a, T>(
    all: &'a [Arc<Declaration>],
    what: &str,
    most: usize,
    declared: impl Fn(&'a Declaration) -> Vec<(&'a Name, &'a T)>,
    agree: impl Fn(&T, &T) -> bool,
) -> Result<Vec<&'a T>, Vec<Diagnostic>> {
    let mut found = BTreeMap::new();
    for declaration in all {
        for (name, thing) in declared(declaration) {
            let (first, file) = *found.entry(name).or_insert((thing, &declaration.source.path));
            let problem = if !agree(first, thing) {
                format!("the {what} `{name}` is declared differently in {file}")
            } else if found.len() > most {
                format!("the {what} `{name}` is one too many: a world has at most {most}")
            } else {
                continue;
            };
            return Err(vec![declaration.source.error_at_key(name, problem)]);
        }
    }
    Ok(found.into_values().map(|(thing, _)| thing).collect())
}

fn tags(
    all: &[Arc<Declaration>],
    marks: &[&Mark],
    basics: &WorldFile,
) -> Result<Vec<Name>, Vec<Diagnostic>> {
    let of_marks = marks.iter().flat_map(|mark| mark.tags.iter().chain([&mark.id]));
    let declared = all.iter().flat_map(|it| &it.tags).chain(of_marks).chain(&basics.tags);
    let tags: BTreeSet<Name> = declared.cloned().chain(WISP.parse()).collect();
    if tags.len() > MAX_TAGS {
        let message =
            format!("the rules have {} tags, marks included; {MAX_TAGS} is the most", tags.len());
        return Err(vec![Diagnostic::error(super::RULES, message)]);
    }
    Ok(tags.into_iter().collect())
}

fn check(rule: &Arc<Declaration>, all: &[Arc<Declaration>], tags: &[Name]) -> Option<Diagnostic> {
    let source = &rule.source;
    let defaults =
        rule.kind.settings.iter().filter_map(|setting| match (&setting.domain, &setting.default) {
            (Domain::Tag, Value::Name(tag)) => Some(tag),
            _ => None,
        });
    if let Some(tag) = rule.avoids.iter().chain(defaults).find(|tag| !tags.contains(tag)) {
        let Unknown { message, help } =
            match all.iter().find(|it| is_placed(it) && it.kind.id == *tag) {
                Some(it) => Unknown::kind_as_tag(it.class.name(), tag, &it.tags),
                None => Unknown::new("tag", tag, tags.iter().map(|tag| &**tag)),
            };
        return Some(source.error_at_string(tag, message).with_help(help));
    }
    let earlier = || all.iter().take_while(|other| !Arc::ptr_eq(other, rule));
    if earlier().filter(|other| other.class == rule.class).count() == MAX_KINDS {
        let message = format!("a world has at most {MAX_KINDS} {}s", rule.class.name());
        return Some(Diagnostic::error(&source.path, message));
    }
    // A level places tiles and creatures with one `kind` key.
    earlier().find_map(|other| {
        let file = &other.source.path;
        if other.kind.id == rule.kind.id
            && (other.class == rule.class || is_placed(other) && is_placed(rule))
        {
            return Some(Diagnostic::error(&source.path, format!("{file} has the same name")));
        }
        let glyph = rule.glyph.filter(|_| rule.glyph == other.glyph)?;
        Some(source.error_at_key("glyph", format!("the glyph `{glyph}` is taken by {file}")))
    })
}

fn is_placed(rule: &Declaration) -> bool {
    matches!(rule.class, Class::Tile | Class::Creature)
}

fn catalogue(
    [runes, tiles, creatures, mechanics]: &Declarations,
    marks: &[&Mark],
    tags: Vec<Name>,
    basics: &WorldFile,
) -> Result<Catalogue, Box<Diagnostic>> {
    fn each<T>(all: &[Arc<Declaration>], kind: impl Fn(&Declaration, Kind, String) -> T) -> Vec<T> {
        all.iter()
            .map(|it| kind(it, it.kind.clone(), it.picture.clone().unwrap_or_default()))
            .collect()
    }
    let mapped = |name: &str| {
        let with_glyphs =
            || tiles.iter().filter(|tile| tile.glyph.is_some()).map(|tile| &tile.kind.id);
        let index = find_name("tile with a glyph", name, with_glyphs().map(|id| &**id))?;
        Ok(with_glyphs().nth(index).cloned().expect("it was just found"))
    };
    Ok(Catalogue {
        runes: each(runes, |it, kind, icon| RuneKind {
            kind,
            icon,
            family: it.family,
            inputs: it.inputs.clone(),
            outputs: it.outputs.clone(),
            delayed: it.delayed,
        }),
        tiles: each(tiles, |it, kind, sprite| TileKind {
            kind,
            sprite,
            glyph: it.glyph,
            tags: it.tags.clone(),
        }),
        creatures: each(creatures, |it, kind, sprite| CreatureKind {
            kind,
            sprite,
            tags: it.tags.clone(),
        }),
        mechanics: each(mechanics, |it, kind, _| MechanicKind { kind, optional: it.optional }),
        marks: (marks.iter())
            .map(|mark| MarkKind { id: mark.id.clone(), sprite: mark.sprite.clone() })
            .collect(),
        tags,
        ground: basics.ground.resolve(mapped)?,
        edge: basics.edge.resolve(mapped)?,
        wisp: asset_path(&basics.wisp_sprite.text),
        wisp_face: basics.wisp_face,
    })
}

/// Whether every name that a hook can use means the same in both books.
pub fn same_names(old: &Rulebook, new: &Rulebook) -> bool {
    let kinds = |book: &Rulebook| {
        Class::ALL
            .map(|class| book.rules(class).map(|it| book.kind(it).id.clone()).collect::<Vec<_>>())
    };
    let marks =
        |book: &Rulebook| book.catalogue.marks.iter().map(|it| it.id.clone()).collect::<Vec<_>>();
    (&old.catalogue.tags, &old.wishes) == (&new.catalogue.tags, &new.wishes)
        && (&old.wisp_memory, &old.level_memory) == (&new.wisp_memory, &new.level_memory)
        && kinds(old) == kinds(new)
        && marks(old) == marks(new)
}
