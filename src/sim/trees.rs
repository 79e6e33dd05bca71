//! Hooks as decision trees, grown lazily: questions at the nodes, effects at the leaves.
//!
//! It is only a cache. A script runs on a path that isn't here, and a full cache is emptied.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    glance::{Probe, Stride},
    node::{FAN, LEAF, Link, Node, Stem, Trail, UNKNOWN},
    *,
};
use crate::model::Value;

/// Nodes and effects. Each takes about 100 bytes.
pub const DEFAULT_TREE_SIZE: usize = 50_000;

pub(super) struct Trees {
    scripts: Arc<dyn Scripts>,
    /// The first of the roots of each instance ever seen, one for each hook.
    known: HashMap<(RuleId, Vec<Value>), u32>,
    /// The program's instances, with their first roots.
    bound: Vec<(u32, Arc<Instance>)>,
    roots: Vec<Link>,
    planted: Vec<u32>,
    nodes: Vec<Node>,
    branches: HashMap<(u32, Answer), Link>,
    leaves: Vec<Leaf>,
    /// For each leaf.
    strides: Vec<Option<Stride>>,
    size: usize,
    pub max_size: usize,
    /// How often a script has run.
    pub misses: u64,
}

impl Trees {
    pub fn new(program: &Program, max_size: usize) -> Self {
        let mut trees = Self {
            scripts: program.board.scripts.clone(),
            known: HashMap::default(),
            bound: Vec::new(),
            roots: Vec::new(),
            planted: Vec::new(),
            nodes: Vec::new(),
            branches: HashMap::default(),
            leaves: Vec::new(),
            strides: Vec::new(),
            size: 0,
            max_size,
            misses: 0,
        };
        trees.bind(program);
        trees
    }

    /// Takes on another program's instances, keeping what has grown if the rules are the same.
    pub fn bind(&mut self, program: &Program) {
        let mostly_stale = self.known.len() > 2 * program.instances.len() + 1_000;
        if mostly_stale || !Arc::ptr_eq(&self.scripts, &program.board.scripts) {
            *self = Self { misses: self.misses, ..Self::new(program, self.max_size) };
            return;
        }
        self.bound.clear();
        for instance in &program.instances {
            let key = (instance.rule, instance.settings.clone());
            let first = *self.known.entry(key).or_insert_with(|| {
                self.roots.extend([UNKNOWN; Hook::NAMES.len()]);
                (self.roots.len() - Hook::NAMES.len()) as u32
            });
            self.bound.push((first, instance.clone()));
        }
    }

    /// Empties the cache if it is full. No leaf may be in use.
    #[inline(always)]
    pub fn make_room(&mut self) {
        if self.size > self.max_size {
            self.empty();
        }
    }

    #[cold]
    fn empty(&mut self) {
        self.planted.drain(..).for_each(|root| self.roots[root as usize] = UNKNOWN);
        self.nodes.clear();
        self.branches.clear();
        self.leaves.clear();
        self.strides.clear();
        self.size = 0;
    }

    #[inline]
    pub fn leaf(&self, index: usize) -> &Leaf {
        &self.leaves[index]
    }

    #[inline(always)]
    pub fn stride(&self, leaf: usize) -> Option<Stride> {
        self.strides[leaf]
    }

    #[inline(always)]
    fn next(&self, node: Link, given: Answer) -> Link {
        match self.nodes[node.0 as usize].next.get(usize::from(given)) {
            Some(next) => *next,
            None => self.far_branch(node, given),
        }
    }

    #[inline(never)]
    fn far_branch(&self, node: Link, given: Answer) -> Link {
        *self.branches.get(&(node.0, given)).unwrap_or(&UNKNOWN)
    }

    /// The leaf that the answers lead to, if it has grown and every question has one.
    pub fn recall(
        &self,
        instance: usize,
        hook: Hook,
        mut answer: impl FnMut(&Question) -> Option<Answer>,
    ) -> Option<&Leaf> {
        let mut link = self.start(instance, hook).link;
        while link.0 < LEAF {
            link = self.next(link, answer(&self.nodes[link.0 as usize].question)?);
        }
        link.leaf().map(|leaf| self.leaf(leaf))
    }

    #[inline(always)]
    pub fn start(&self, instance: usize, hook: Hook) -> Trail {
        let root = self.bound[instance].0 + hook as u32;
        Trail { stem: Stem::Root(root), link: self.roots[root as usize] }
    }

    /// Goes on for as long as the tree has grown and its probes have answers.
    #[inline(always)]
    pub fn skim(&self, mut trail: Trail, mut answer: impl FnMut(&Probe) -> Option<bool>) -> Trail {
        while let Some(node) = self.nodes.get(trail.link.0 as usize)
            && let Some(yes) = answer(&node.probe)
        {
            let stem = Stem::Branch(trail.link.0, yes.into());
            trail = Trail { stem, link: node.next[usize::from(yes)] };
        }
        trail
    }

    /// The leaf of a `show`, if its probes lead to one. `answer` is told where no and yes go.
    #[inline(always)]
    pub fn peek(
        &self,
        instance: usize,
        mut answer: impl FnMut(&Probe, &[Link]) -> Option<bool>,
    ) -> Option<&Leaf> {
        let mut link = self.start(instance, Hook::Show).link;
        while let Some(node) = self.nodes.get(link.0 as usize) {
            // Senses mostly see nothing. On a branch, the processor goes ahead without the answer.
            link = if answer(&node.probe, &node.next[..2])? {
                std::hint::cold_path();
                node.next[1]
            } else {
                node.next[0]
            };
        }
        self.leaves.get((link.0 - LEAF) as usize)
    }

    /// Follows a hook's tree to a leaf, and gives its index.
    pub fn decide(
        &mut self,
        instance: usize,
        hook: Hook,
        answer: impl FnMut(&Question) -> Answer,
    ) -> Result<usize, Fault> {
        self.follow(instance, hook, self.start(instance, hook), answer)
    }

    /// The same, from part of the way down.
    #[inline(always)]
    pub fn follow(
        &mut self,
        instance: usize,
        hook: Hook,
        Trail { mut stem, mut link }: Trail,
        mut answer: impl FnMut(&Question) -> Answer,
    ) -> Result<usize, Fault> {
        while link.0 < LEAF {
            let node = &self.nodes[link.0 as usize];
            let given = answer(&node.question);
            stem = Stem::Branch(link.0, given);
            link = self.next(link, given);
        }
        if link == UNKNOWN {
            return self.grow(instance, hook, stem, &mut answer);
        }
        Ok((link.0 - LEAF) as usize)
    }

    /// Runs the script: along the known path that ends at `tip`, then on with fresh answers.
    #[cold]
    #[inline(never)]
    fn grow(
        &mut self,
        instance: usize,
        hook: Hook,
        mut tip: Stem,
        answer: &mut dyn FnMut(&Question) -> Answer,
    ) -> Result<usize, Fault> {
        self.misses += 1;
        let mut known = Vec::new();
        let mut stem = tip;
        while let Stem::Branch(node, given) = stem {
            let node = &self.nodes[node as usize];
            known.push((node.question, given));
            stem = node.stem;
        }
        let mut fresh = Vec::new();
        let instance = &self.bound[instance].1;
        let leaf = self.scripts.call(instance, hook, &mut |question| match known.pop() {
            Some((expected, given)) => (question == expected).then_some(given),
            None => {
                let given = answer(&question);
                fresh.push((question, given));
                Some(given)
            }
        })?;
        if !known.is_empty() {
            return Err(self.scripts.impure(instance, hook));
        }
        self.size += fresh.len() + 1 + leaf.effects.len() + leaf.texts.len();
        for (question, given) in fresh {
            let index = self.nodes.len() as u32;
            self.nodes.push(Node {
                question,
                probe: Probe::new(question),
                next: [UNKNOWN; FAN],
                stem: tip,
            });
            self.attach(tip, Link(index));
            tip = Stem::Branch(index, given);
        }
        self.attach(tip, Link(LEAF + self.leaves.len() as u32));
        self.strides.push(Stride::of(&leaf.effects));
        self.leaves.push(leaf);
        Ok(self.leaves.len() - 1)
    }

    fn attach(&mut self, stem: Stem, link: Link) {
        match stem {
            Stem::Root(root) => {
                self.roots[root as usize] = link;
                self.planted.push(root);
            }
            Stem::Branch(node, given) if usize::from(given) < FAN => {
                self.nodes[node as usize].next[usize::from(given)] = link;
            }
            Stem::Branch(node, given) => drop(self.branches.insert((node, given), link)),
        }
    }
}
