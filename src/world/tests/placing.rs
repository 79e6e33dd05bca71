use super::*;
use crate::{
    model::{Cell, MAX_CREATURES, Overlay},
    sim::{Runner, Seeded, Thing},
};

#[test]
fn every_variant_has_all_its_creatures() {
    let shade = "{ kind = 'shade', at = [2, 0] },";
    let variant = format!("[[variant]]\nplace = [{}]\n", shade.repeat(MAX_CREATURES / 2));
    let world = World::base();
    let level = world.read_level(&format!("map = '@ . . X'\n{}", variant.repeat(3)));
    let board = world.board(&level, &Overlay::default());
    let mut counts = [0; 3];
    for start in board.starts.iter().filter(|it| matches!(it.thing, Thing::Creature { .. })) {
        counts[start.variant.unwrap()] += 1;
    }
    assert_eq!(counts, [MAX_CREATURES / 2; 3]);
}

/// Rooms store these ids, to say which of a level's creatures their editors took away.
#[test]
fn the_id_of_a_placement_never_changes() {
    let shade = "{ kind = 'shade', at = [2, 0], facing = 'west' }";
    let level = World::base().read_level(&format!("map = '@ . . X'\nplace = [{shade}, {shade}]"));
    let ids: Vec<_> = level.placements.iter().map(|it| it.id.to_string()).collect();
    assert_eq!(ids, ["wisp-1", "pb0aa56dfdf0f-1", "pb0aa56dfdf0f-2"]);
}

#[test]
fn a_tag_that_wisps_avoid_twice_is_avoided_once() {
    let avoided = |tags: &str| {
        let basics = include_str!("../../../world/world.toml").replace("avoids = [", tags);
        let world = World::base().with(&[("world/world.toml", &basics)]);
        world.board(&world.read_level("map = '@ X'"), &Overlay::default()).book.wisp.avoids
    };
    let [once, twice] = ["avoids = ['monster', ", "avoids = ['monster', 'monster', "].map(avoided);
    assert!(once == twice && once != avoided("avoids = ["));
}

#[test]
fn a_creature_that_heads_for_a_cell_stays_there() {
    let rule = creature("", "self:move(self:cell():way_to(self.level:cell(3, 0)))");
    let world = World::base().with(&[(IMP, &rule)]);
    let level = "map = '@ . . . . .'\nplace = [{ kind = 'imp', at = [2, 0] }]";
    let (mut runner, mut dice) = (Runner::new(world.program(level, "")), Seeded::new(0));
    let mut state = runner.begin(&mut dice, &mut ()).unwrap();
    for _ in 0..3 {
        runner.step(&mut state, &mut dice, &mut ()).unwrap();
        assert_eq!(state.actors[1].at, Cell(3, 0));
    }
}
