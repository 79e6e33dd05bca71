//! The runes' part of a whole step: by table or at a glance where that will do, and otherwise as
//! the plain operation.

use super::{
    glance::{Probe, Subject},
    program::Feed,
    reflex::{Form, NONE, Nerve, Reflex, Reflexes},
    sight::{Pose, is_actor_near},
    stepping::Stepping,
    survey::Surroundings,
    *,
};

impl<D: Dice, W: Witness> Stepping<'_, D, W> {
    /// Performs the operations of all runes. The survey must be in use.
    #[inline(never)]
    pub fn think(&mut self, Reflexes { nerves, tables }: &mut Reflexes) -> Result<(), Fault> {
        let mut left = &nerves[..];
        while let Some((nerve, rest)) = self.react(left, tables).split_first() {
            left = rest;
            if nerve.form == Form::Sense {
                self.sense(nerve)?;
                continue;
            }
            if nerve.form != Form::Other {
                nerve.learn(tables, self.trees, &self.state.words);
            }
            self.perform_plainly(nerve)?;
            if self.state.outcome.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Goes on for as long as no hook has to be called, and gives the nerves that are left.
    #[inline(always)]
    fn react<'a>(&mut self, nerves: &'a [Nerve], tables: &[Reflex]) -> &'a [Nerve] {
        self.trees.make_room();
        let (words, actors) = (&mut self.state.words[..], &mut self.state.actors[..]);
        let (feeds, witness) = (&self.program.feeds[..], &mut *self.witness);
        // Nobody moves meanwhile, so the senses of one wisp share this.
        let mut sight: Option<(u32, Surroundings)> = None;
        let mut left = nerves.iter();
        while let Some(nerve) = left.as_slice().first() {
            match nerve.form {
                Form::Gate => {
                    let inputs = &mut words[nerve.inputs as usize];
                    let Some((lit, _)) = nerve.look_up(tables, *inputs, 0) else { break };
                    *inputs = 0;
                    nerve.show(lit, feeds, words, witness);
                }
                Form::Recall => {
                    let held = words[nerve.memory as usize];
                    let Some((lit, _)) = nerve.look_up(tables, 0, held) else { break };
                    nerve.show(lit, feeds, words, witness);
                }
                Form::Store => {
                    let (inputs, held) = (nerve.lit_inputs(words), words[nerve.memory as usize]);
                    let Some((_, held)) = nerve.look_up(tables, inputs, held) else { break };
                    words[nerve.memory as usize] = held;
                    nerve.take(inputs, words, witness);
                }
                Form::Urge => {
                    let (inputs, wisp) =
                        (nerve.lit_inputs(words), &mut actors[nerve.wisp as usize]);
                    let known = nerve.look_up(tables, inputs, 0).filter(|_| wisp.is_on_the_map());
                    let Some((wishes, _)) = known else { break };
                    wisp.wishes |= wishes;
                    nerve.take(inputs, words, witness);
                }
                Form::Sense => {
                    if nerve.wisp != NONE && sight.is_none_or(|(wisp, _)| wisp != nerve.wisp) {
                        let wisp = &actors[nerve.wisp as usize];
                        if !wisp.is_on_the_map() {
                            break;
                        }
                        sight =
                            Some((nerve.wisp, self.survey.around(wisp.at.axial(), wisp.facing)));
                    }
                    let (board, wisp) = (self.board, nerve.wisp as usize);
                    // It draws only when sure of a leaf, so that the hook can be begun again.
                    let leaf = self.trees.peek(
                        nerve.instance as usize,
                        #[inline(always)]
                        |probe, next| match *probe {
                            Probe::Has { cell, any } => Some(sight?.1.spot(cell).tags & any != 0),
                            Probe::Chance { wins, of }
                                if next.iter().all(|it| it.leaf().is_some()) =>
                            {
                                Some(self.dice.chance(wins, of))
                            }
                            ref rarer => sense_for(wisp, rarer, board, words, actors),
                        },
                    );
                    let Some(&Leaf { lit, .. }) = leaf else { break };
                    nerve.show(lit, feeds, words, witness);
                }
                Form::Other => break,
            }
            left.next();
        }
        left.as_slice()
    }

    #[inline(never)]
    fn perform_plainly(&mut self, &Nerve { rune, hook, last, .. }: &Nerve) -> Result<(), Fault> {
        self.perform(Operation::Rune { rune: rune as usize, hook, last }).map(drop)
    }

    #[inline(never)]
    fn sense(&mut self, nerve: &Nerve) -> Result<(), Fault> {
        let actor = (nerve.wisp != NONE).then_some(nerve.wisp as usize);
        let mut lit = 0;
        if actor.is_none_or(|wisp| self.state.actors[wisp].is_on_the_map()) {
            lit = self.show(nerve.instance as usize, Subject { actor, memory: 0, inputs: 0 })?;
        }
        nerve.show(lit, &self.program.feeds, &mut self.state.words, self.witness);
        Ok(())
    }
}

#[inline(never)]
fn sense_for(
    wisp: usize,
    probe: &Probe,
    board: &Board,
    words: &[u16],
    actors: &[Actor],
) -> Option<bool> {
    match *probe {
        Probe::Near { range, any } => {
            is_actor_near(board, actors, Pose::among(actors, wisp), range, any)
        }
        Probe::Carries { offset, least, most } => {
            Some((least..=most).contains(&words[board.wisp_memory(wisp) + usize::from(offset)]))
        }
        _ => None,
    }
}

impl Nerve {
    #[inline(always)]
    fn lit_inputs(&self, words: &[u16]) -> u16 {
        words.get(self.inputs as usize).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn take(&self, inputs: u16, words: &mut [u16], witness: &mut impl Witness) {
        if let Some(word) = words.get_mut(self.inputs as usize) {
            *word = 0;
        }
        if self.is_sink {
            witness.fed(self.rune as usize, inputs);
        }
    }

    #[inline(always)]
    fn show(&self, lit: u16, feeds: &[Feed], words: &mut [u16], witness: &mut impl Witness) {
        witness.shown(self.rune as usize, lit);
        self.first_feed.pass(lit, words);
        self.more_feeds.clone().for_each(|feed| feeds[feed as usize].pass(lit, words));
    }
}
