use super::*;
use crate::sim::{Runner, Seeded};

const LEVEL: &str = "map = '@ . . .'
place = [
    { kind = 'imp', at = [1, 0], facing = 'west' },
    { kind = 'bee', at = [3, 0] },
    { kind = 'bee', at = [3, 0] },
]";

/// What an expression comes to for the imp, in the first step.
fn value(expression: &str) -> String {
    struct Reason(String);
    impl crate::sim::Witness for Reason {
        fn ended(&mut self, _: crate::model::Outcome, reason: &str) {
            self.0 = reason.into();
        }
    }
    let body = format!(
        "local level = self.level
        local wisp, bee = level:wisp(1), level:cell(3, 0):actor()
        if wisp and bee then level:win(tostring({expression})) end"
    );
    let bee = "return { sprite = 'wisp.svg', tags = { 'bee' } }";
    let world =
        World::base().with(&[(IMP, &creature("", &body)), ("world/rules/creatures/bee.luau", bee)]);
    let (mut runner, mut dice) = (Runner::new(world.program(LEVEL, "")), Seeded::new(0));
    let (mut state, mut reason) = (runner.begin(&mut dice, &mut ()).unwrap(), Reason("".into()));
    runner.step(&mut state, &mut dice, &mut reason).unwrap();
    reason.0
}

#[test]
fn cells_and_actors_are_equal_however_they_were_reached() {
    for (expression, expected) in [
        ("self:cell() == self:cell()", true),
        ("self:cell() == level:cell(1, 0)", true),
        ("self:cell('ahead') == wisp:cell()", true),
        ("self:cell() == wisp:cell()", false),
        ("self:cell('ahead') ~= wisp:cell()", false),
        ("wisp == self:cell('ahead'):actor()", true),
        ("self == wisp:cell('ahead'):actor()", true),
        ("self == wisp", false),
        ("bee == bee:cell():actor()", false),
        ("table.find({ bee, wisp }, self:cell('ahead'):actor()) == 2", true),
        ("level == self.level", true),
    ] {
        assert_eq!(value(expression), expected.to_string(), "{expression}");
    }
}

#[test]
fn count_counts_cells_and_count_actors_counts_those_that_share_one() {
    assert_eq!(value("level:count('bee')"), "1");
    assert_eq!(value("level:count_actors('bee')"), "2");
    assert_eq!(value("level:count_actors({ none = 'wisp' })"), "3");
    assert_eq!(value("level:count_actors()"), "4");
}

#[test]
fn a_spawner_that_counts_actors_keeps_to_its_number() {
    let body = "if self.level:count_actors() < 5 then self:cell():spawn('imp') end";
    let world = World::base().with(&[(IMP, &creature("", body))]);
    let level = "map = '@ . .'\nplace = [{ kind = 'imp', at = [2, 0] }]";
    let (mut runner, mut dice) = (Runner::new(world.program(level, "")), Seeded::new(0));
    let mut state = runner.begin(&mut dice, &mut ()).unwrap();
    for _ in 0..6 {
        runner.step(&mut state, &mut dice, &mut ()).unwrap();
    }
    assert_eq!(state.actors.len(), 5);
}
