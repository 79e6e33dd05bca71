//! The slips of a new author, and what each is told.

use super::*;

const API: &str = "local api = require('../api')";

/// Each on one line, with its help.
fn warnings(files: &[(&str, &str)]) -> Vec<String> {
    let problems = World::base().try_with(files).map_or_else(|all| all, |it| it.warnings().into());
    let warnings = problems.into_iter().filter(|problem| !problem.is_error());
    warnings.map(|it| format!("{it} / {}", it.help.as_deref().unwrap_or_default())).collect()
}

#[track_caller]
fn assert_warns(files: &[(&str, &str)], words: &[&str]) {
    let said = warnings(files);
    assert!(said.len() == 1 && words.iter().all(|it| said[0].contains(it)), "{files:?}\n{said:?}");
}

#[test]
fn a_slip_in_a_hook_is_told_what_to_write() {
    for (body, expected) in [
        ("local x = self.memory.age > 0", "`:at_least(1)`"),
        ("local x = self.memory.age <= self.memory.age", "`:get()`"),
        ("local x = self.memory.age + 1", "`:get()`"),
        ("local x = -self.memory.age", "`:get()`"),
        ("local x = #self.memory.age", "`:length()`"),
        ("local x = 'age ' .. self.memory.age", "`:get()`"),
        ("local x = math.max(self.memory.age, 1)", "`:get()`"),
        ("for _ = 1, self.memory.age do end", "`:get()`"),
        ("self.memory.age:set(self.memory.age)", "not a register (read it with `:get()`"),
        ("local x = self.memory.age == self.memory.age", "`a:is(b:get())`"),
        ("local x = self == self:cell()", "`actor:cell() == cell`"),
        ("math.random(6)", "rules have no `math.random` / use `self:chance(1, 2)`"),
        ("self:chance(0.75)", "two whole numbers / write `self:chance(3, 4)`"),
        ("self:chance(0.1)", "`self:chance(1, 10)`"),
        ("self:chance(75)", "`self:chance(3, 4)`"),
        ("self:roll('6')", "write 6 without the quotes"),
        ("self:cell():has('wall')", "is a kind of tile, not a tag / ask a cell `:is(\"wall\")`"),
        ("self:cell():near('shade', 2)", "creature, not a tag / use a tag that it has (monster)"),
        ("local x = math.flor(1.5)", "`math` has no function `flor` / did you mean `floor`?"),
    ] {
        let said = refusal(&[(IMP, &creature("", body))]);
        let is_clear = said.contains(expected) && !said.contains("Handle");
        assert!(said.starts_with(&format!("{IMP}:4:")) && is_clear, "{body}\n{said}");
    }
}

#[test]
fn a_slip_in_a_declaration_is_told_what_to_write() {
    for (rule, expected) in [
        ("api.creture({\n})", "`api` has no function `creture` / did you mean `creature`?"),
        ("{ order = '50' }", "write 50 without the quotes"),
        ("{ memory = { n = { max = '9' } } }", "write 9 without the quotes"),
        ("{ avoids = { 'wall' } }", "is a kind of tile, not a tag / use a tag that it has (solid)"),
    ] {
        let said = refusal(&[(IMP, &format!("{API}\nreturn {rule}"))]);
        assert!(said.starts_with(&format!("{IMP}:2:")) && said.contains(expected), "{said}");
    }
}

#[test]
fn a_slip_in_a_level_is_told_what_to_write() {
    let said = refusal(&[("world/levels/a.toml", "map = '@'\norder = '50'")]);
    assert!(said.ends_with("write 50 without the quotes"), "{said}");
    let design = "[runes]\neye = { kind = 'eye', for = 'wall' }";
    assert_warns(&[("world/solutions/crossing.toml", design)], &["is a kind of tile, not a tag"]);
}

#[test]
fn a_memory_that_is_compared_with_a_number_warns() {
    for test in ["self.memory.age == 0", "1~=self.memory.age"] {
        let rule = creature("", &format!("if {test} then end"));
        assert_warns(&[(IMP, &rule)], &["imp.luau:4:", "`age:is(0)`"]);
    }
    let fine =
        "if 0 == self.memory.age:get() or self.memory.age:get() == 1 then end -- .memory.a == 0";
    assert_eq!(warnings(&[(IMP, &creature("", fine))]), [""; 0]);
}

#[test]
fn a_file_that_is_no_rule_warns_unless_it_is_required() {
    for (path, wanted) in
        [("world/rules/creatures/air/bat.luau", "./air/bat"), ("world/rules/bat.luau", "../bat")]
    {
        assert_warns(&[(path, "return {}")], &[path, "nothing requires it"]);
        let commented = creature(&format!("-- require('{wanted}')"), "");
        assert_warns(&[(path, "return {}"), (IMP, &commented)], &[path]);
        for call in [format!("require '{wanted}'"), format!("require('./' .. '{wanted}')")] {
            assert_eq!(warnings(&[(path, "return {}"), (IMP, &creature("", &call))]), [""; 0]);
        }
    }
}

#[test]
fn a_tag_that_is_nearly_another_warns_unless_it_is_used() {
    let imp = |rest: &str| format!("return {{ sprite = 'wisp.svg',\ntags = {rest} }}");
    assert_warns(&[(IMP, &imp("{ 'monstr' }"))], &["imp.luau:2:", "did you mean `monster`?"]);
    for rest in ["{ 'bird' }", "{ 'hard' }, avoids = { 'hard' }"] {
        assert_eq!(warnings(&[(IMP, &imp(rest))]), [""; 0]);
    }
}

#[test]
fn a_rule_in_the_folder_of_another_class_warns_even_if_it_fails() {
    for fields in ["sprite = 'wisp.svg'", "glyph = '^'"] {
        let rule = format!("{API}\nreturn api.tile({{ {fields} }})");
        assert_warns(&[(IMP, &rule)], &["imp.luau:2:", "move it to `world/rules/tiles`"]);
    }
}
