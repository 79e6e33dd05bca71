//! Hooks as decision trees, grown lazily: questions at the nodes, effects at the leaves.
//!
//! It is only a cache. A script runs on a path that isn't here, and a full cache is emptied.

use std::sync::Arc;

use foldhash::HashMap;

use super::*;
use crate::model::Value;

/// Nodes and effects. Each takes about 64 bytes.
pub const DEFAULT_TREE_SIZE: usize = 50_000;

/// A node's index, or a leaf's with the top bit set, or nothing yet.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Link(u32);

const LEAF: u32 = 1 << 31;
const UNKNOWN: Link = Link(u32::MAX);

/// Where a link is kept.
#[derive(Clone, Copy)]
enum Stem {
    Root(u32),
    Branch(u32, Answer),
}

struct Node {
    question: Question,
    /// For the answers 0 and 1. Others are in `Trees::branches`.
    next: [Link; 2],
    stem: Stem,
}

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
    #[inline]
    pub fn make_room(&mut self) {
        if self.size > self.max_size {
            self.planted.drain(..).for_each(|root| self.roots[root as usize] = UNKNOWN);
            self.nodes.clear();
            self.branches.clear();
            self.leaves.clear();
            self.size = 0;
        }
    }

    #[inline]
    pub fn leaf(&self, index: usize) -> &Leaf {
        &self.leaves[index]
    }

    /// Follows a hook's tree to a leaf, and gives its index.
    #[inline(always)]
    pub fn decide(
        &mut self,
        instance: usize,
        hook: Hook,
        mut answer: impl FnMut(&Question) -> Answer,
    ) -> Result<usize, Fault> {
        let root = self.bound[instance].0 + hook as u32;
        let (mut stem, mut link) = (Stem::Root(root), self.roots[root as usize]);
        while link.0 < LEAF {
            let node = &self.nodes[link.0 as usize];
            let given = answer(&node.question);
            stem = Stem::Branch(link.0, given);
            link = match node.next.get(usize::from(given)) {
                Some(next) => *next,
                None => *self.branches.get(&(link.0, given)).unwrap_or(&UNKNOWN),
            };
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
            self.nodes.push(Node { question, next: [UNKNOWN; 2], stem: tip });
            self.attach(tip, Link(index));
            tip = Stem::Branch(index, given);
        }
        self.attach(tip, Link(LEAF + self.leaves.len() as u32));
        self.leaves.push(leaf);
        Ok(self.leaves.len() - 1)
    }

    fn attach(&mut self, stem: Stem, link: Link) {
        match stem {
            Stem::Root(root) => {
                self.roots[root as usize] = link;
                self.planted.push(root);
            }
            Stem::Branch(node, given @ 0..2) => {
                self.nodes[node as usize].next[usize::from(given)] = link;
            }
            Stem::Branch(node, given) => drop(self.branches.insert((node, given), link)),
        }
    }
}
