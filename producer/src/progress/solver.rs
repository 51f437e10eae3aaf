//! One worklist solver, which works through a graph by its strongly connected components.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The components of a graph, each after all those that it has an edge to, and each ascending.
pub fn components(
    n_nodes: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(n_nodes, 2 * n_nodes);
    for _ in 0..n_nodes {
        graph.add_node(());
    }
    for (from, to) in edges {
        graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
    }
    let sorted = |component: Vec<NodeIndex>| {
        let mut nodes: Vec<usize> = component.into_iter().map(NodeIndex::index).collect();
        nodes.sort_unstable();
        nodes
    };
    kosaraju_scc(&graph).into_iter().map(sorted).collect()
}

/// The least solution of `values[node] = transfer(node, values)`, where the transfer is monotone
/// and reads only the values of `needs[node]`. `None` as soon as a transfer gives up.
pub fn solve<V: Default + PartialEq>(
    needs: &[Vec<usize>],
    mut transfer: impl FnMut(usize, &[V]) -> Option<V>,
) -> Option<Vec<V>> {
    let mut values: Vec<V> = needs.iter().map(|_| V::default()).collect();
    let edges = needs
        .iter()
        .enumerate()
        .flat_map(|(node, needed)| needed.iter().map(move |&other| (node, other)));
    for component in components(needs.len(), edges) {
        let mut worklist: BTreeSet<usize> = component.iter().copied().collect();
        while let Some(node) = worklist.pop_last() {
            let value = transfer(node, &values)?;
            if value != values[node] {
                values[node] = value;
                let readers = component.iter().filter(|&&it| needs[it].contains(&node));
                worklist.extend(readers);
            }
        }
    }
    Some(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_converges_and_its_callers_see_the_result() {
        let needs = [vec![1], vec![2], vec![1, 3], vec![], vec![4]];
        let reached = solve(&needs, |node, values: &[u32]| {
            let own = 1 << node;
            Some(needs[node].iter().fold(own, |all, &it| all | values[it]))
        });
        assert_eq!(reached, Some(vec![0b1111, 0b1110, 0b1110, 0b1000, 0b10000]));
    }
}
