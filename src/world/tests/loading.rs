use super::*;
use crate::world::Stage;

#[test]
fn a_mistake_in_a_hook_is_found_at_load_with_its_line() {
    for (body, expected) in [
        ("self:mvoe()", "this creature has no method or field `mvoe` / did you mean `move`?"),
        ("slef:move()", "`slef` is not defined / did you mean `self`?"),
        ("self.move()", "call it with a colon"),
        ("self:turn('lfet')", "unknown way `lfet` / did you mean `left`?"),
        ("self:cell():has('mosnter')", "unknown tag `mosnter` / did you mean `monster`?"),
        ("self:cell():become('flor')", "unknown tile `flor` / did you mean `floor`?"),
        ("self.memory.aeg:add(1)", "unknown memory `aeg` / did you mean `age`?"),
        ("self.memory.age:set(5001)", "`set` needs a whole number from 0 to 5000, not 5001"),
        ("self.memory.age = 3", "a hook can't assign to the string \"age\""),
        ("self:chance(0.5, 1)", "`chance` needs a whole number from 0 to 1, not 0.5"),
        ("if self:open() and self:chance(1, 9) then error('boom') end", "boom"),
        ("local x = {} + 1", "attempt to perform arithmetic"),
        ("self:move(", ""),
        ("while true do end", "this rule runs too long"),
        ("while true do self:chance(1, 2) end", "a hook may ask at most 250 questions"),
        ("while true do self:move() end", "a hook may have at most 256 effects"),
        (
            "local t = {} for i = 1, 1e9 do t[i] = table.create(1000, i) end",
            "this rule uses more than 4 MiB",
        ),
        ("table.move({}, 1, 2^30, 1)", "this rule runs too long"),
        (
            "local t = table.create(16000, 1) for _ = 1, 99 do table.sort(t) end",
            "this rule runs too long",
        ),
        (
            "local t = table.create(16000, 1) for _ = 1, 99 do table.find(t, 2) end",
            "this rule runs too long",
        ),
        ("local function f() return 1 + f() end f()", "this rule runs too long"),
        (
            "self:cell():flash('effects/spakle.svg')",
            "there is no file `assets/effects/spakle.svg` / did you mean `effects/sparkle.svg`?",
        ),
    ] {
        let said = refusal(&[(IMP, &creature("", body))]);
        let line = if expected.is_empty() { 5 } else { 4 };
        let (place, cause) = said.split_once(": ").unwrap();
        assert!(
            place.starts_with(&format!("{IMP}:{line}:")) && cause.starts_with(expected),
            "{body}\n{said}"
        );
    }
}

#[test]
fn one_huge_allocation_is_refused_too() {
    let said = refusal(&[(IMP, &creature("", "string.rep('x', 2^29)"))]);
    assert!(said.starts_with(&format!("{IMP}:3:1: this rule uses more than 4 MiB")), "{said}");
}

#[test]
fn a_wrong_declaration_is_refused_with_its_line() {
    const ODD: &str = "world/rules/runes/odd.luau";
    for (fields, expected) in [
        ("shwo = function() end", "unknown field `shwo` / did you mean `show`?"),
        ("show = true", "`show` must be a function, not true"),
        ("family = 'logik'", "unknown `family` `logik` / did you mean `logic`?"),
        ("inputs = 'a'", "`inputs` must be a list"),
        ("inputs = { 'kind' }", "the name `kind` is taken"),
        (
            "settings = { { id = 'n', max = 3, default = 4 } }",
            "the setting `n` needs a `default` that is a whole number from 0 to 3",
        ),
        (
            "settings = { { id = 't', type = 'tag', default = 'soild' } }",
            "unknown tag `soild` / did you mean `solid`?",
        ),
        ("memory = { n = { max = 'size' } }", "`max` must be a number, or"),
        ("show = function() return 1 end", "`show` returned 1"),
        ("wisp = true, show = function(self) self.wisp:move() end", "`show` only looks"),
        ("wisp = true, take = function(self) self.wisp:move() end", "`take` may only change"),
        (
            "delayed = true, inputs = { 'a' }, show = function(self) return self:lit('a') end",
            "a `delayed` rune reads",
        ),
    ] {
        let said = refusal(&[(ODD, &format!("return {{ icon = 'wisp.svg',\n{fields} }}"))]);
        let (place, cause) = said.split_once(": ").unwrap();
        assert!(
            place.starts_with(&format!("{ODD}:2:")) && cause.starts_with(expected),
            "{fields}\n{said}"
        );
    }
}

#[test]
fn rules_that_clash_or_are_missing_are_refused() {
    let tile = |fields: &str| format!("return {{ sprite = 'wisp.svg', {fields} }}");
    for (path, text, expected) in [
        ("world/rules/tiles/lava.luau", &*tile("glyph = '~'"), "the glyph `~` is taken by"),
        ("world/rules/tiles/shade.luau", &tile(""), "has the same name"),
        (
            "world/rules/tiles/lava.luau",
            &tile("memory = { key = { max = 3, of = 'wisp' } }"),
            "declared differently in",
        ),
        ("world/rules/tiles/lava.luau", "return {}", "there is no file `assets/tiles/lava.svg`"),
        ("world/rules/tiles/lava.luau", "local x = 1", "must be a table, not nil"),
        ("world/rules/tiles/lava.luau", "require('../../../../etc/x')", "`require` reaches only"),
        ("world/rules/lib/gates.luau", "require('./gates')", "requires itself"),
        ("world/rules/tiles/floor.luau", "", "unknown tile with a glyph `floor`"),
        ("assets/creatures/shade.svg", "", "there is no file `assets/creatures/shade.svg`"),
        ("world/world.toml", "", "world/world.toml: this file is missing"),
    ] {
        let said = refusal(&[(path, text)]);
        assert!(said.contains(expected), "{path}\n{said}");
    }
}

#[test]
fn a_file_that_has_no_effect_is_pointed_out() {
    assert_eq!(World::base().warnings(), []);
    let strays = ["world/level/a.toml", "world/rules/runes/a.lua", "world/rules/rune/a.luau"];
    let world = World::base().with(&strays.map(|path| (path, "--")));
    assert_eq!(world.warnings().iter().map(|it| &*it.file).collect::<Vec<_>>(), strays);
}

#[test]
fn solutions_are_never_published_and_a_broken_one_only_warns() {
    let world = World::base().with(&[("world/solutions/crossing.toml", "nonsense")]);
    assert_eq!(world.root(), World::base().root());
    assert_eq!(world.published().files("world/solutions"), []);
    assert_eq!(world.warnings()[0].file, "world/solutions/crossing.toml");
    let misnamed = World::base().with(&[("world/Solution/crossing.toml", "[runes]")]);
    assert_eq!(misnamed.root(), World::base().root());
    let misplaced = World::base().with(&[("world/crossing.toml", "[runes]")]);
    assert!(misplaced.warnings()[0].message.ends_with("players can fetch it"));
}

#[test]
fn a_new_picture_changes_only_itself_and_no_run() {
    let (old, new) = (
        World::base(),
        World::base().with(&[("assets/wisp.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>")]),
    );
    assert_eq!(old.published().folder("derived"), new.published().folder("derived"));
    let stage =
        |world: std::sync::Arc<World>| Stage::new(world.clone(), world.first_level()).unwrap();
    assert!(stage(old).plays_like(&stage(new)));
}
