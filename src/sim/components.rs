//! Strongly connected components, by Tarjan's algorithm without recursion.

/// Calls `found` with each component that `roots` lead to, after all the components that it leads
/// to itself. Nodes are numbered from 0 to `count - 1`.
pub fn strong_components<Next: Iterator<Item = u32>>(
    count: usize,
    roots: impl IntoIterator<Item = u32>,
    successors: impl Fn(u32) -> Next,
    mut found: impl FnMut(&[u32]),
) {
    const UNSEEN: u32 = 0;
    const DONE: u32 = u32::MAX;
    // One more than the lowest place on `open` that a node is known to lead to.
    let mut lowest = vec![UNSEEN; count];
    let mut open = Vec::new();
    let mut path = Vec::new();
    for root in roots {
        let mut entering = (lowest[root as usize] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                open.push(node);
                lowest[node as usize] = open.len() as u32;
                path.push((node, open.len() as u32, successors(node)));
            }
            let Some((node, place, next)) = path.last_mut() else { break };
            let (node, place) = (*node as usize, *place);
            entering = next.find(|&next| {
                let reached = lowest[next as usize];
                if reached != UNSEEN {
                    lowest[node] = lowest[node].min(reached);
                }
                reached == UNSEEN
            });
            if entering.is_some() {
                continue;
            }
            path.pop();
            if lowest[node] == place {
                let component = open.drain(place as usize - 1..);
                found(component.as_slice());
                component.for_each(|member| lowest[member as usize] = DONE);
            } else if let Some(&(parent, ..)) = path.last() {
                lowest[parent as usize] = lowest[parent as usize].min(lowest[node]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_come_after_those_that_they_lead_to() {
        let edges: [&[u32]; 7] = [&[1], &[2, 4], &[0, 3], &[3], &[5], &[4, 3], &[0]];
        let mut components = Vec::new();
        let successors = |node: u32| edges[node as usize].iter().copied();
        strong_components(7, [0], successors, |members| components.push(members.to_vec()));
        assert_eq!(components, [vec![3], vec![4, 5], vec![0, 1, 2]]);
    }

    #[test]
    fn a_long_chain_needs_no_stack() {
        let mut sizes = Vec::new();
        let successors = |node: u32| std::iter::once((node + 1) % 300_000);
        strong_components(300_000, [0], successors, |members| sizes.push(members.len()));
        assert_eq!(sizes, [300_000]);
    }
}
