//! Integer terms in a linear normal form, so that equal sums are one term.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use prg_schema::facts::{BinaryOp, IntType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

/// The nth unknown that a path has met.
pub type Variable = u32;
pub type Addends = SmallVec<[(Term, i128); 2]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i128),
    Variable(Variable, IntType),
    /// Terms that are not sums, in order and with their coefficients, plus a constant.
    Sum(Addends, i128),
    Wrap(Term, IntType),
    Binary(BinaryOp, Term, Term),
    /// 1 if the term is in the interval, else 0.
    Within(Term, Interval),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

/// Far outside every 64-bit type, and far from overflowing.
const INFINITY: i128 = 1 << 120;

#[derive(Default)]
pub struct Terms {
    entries: Vec<Entry>,
    ids: FxHashMap<Node, Term>,
    constants: FxHashMap<i128, Term>,
}

struct Entry {
    node: Node,
    range: Interval,
    /// The bits that can be set.
    bits: i128,
    variables: SmallVec<[Variable; 4]>,
    size: u32,
}

impl Interval {
    pub const ALL: Self = Self::new(-INFINITY, INFINITY);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub const fn at_most(high: i128) -> Self {
        Self::new(-INFINITY, high)
    }

    pub const fn at_least(low: i128) -> Self {
        Self::new(low, INFINITY)
    }

    pub fn of(int_type: IntType) -> Self {
        let (low, high) = int_type.range().into_inner();
        Self::ALL.meet(Self::new(low, high))
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn covers(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn plus(self, other: Self) -> Self {
        Self::between(
            self.low.saturating_add(other.low),
            self.high.saturating_add(other.high),
        )
    }

    pub fn times(self, factor: i128) -> Self {
        Self::between(
            self.low.saturating_mul(factor),
            self.high.saturating_mul(factor),
        )
    }

    /// The values that are in this interval once multiplied by a factor, which is not 0.
    pub fn divided(self, factor: i128) -> Self {
        let scaled = self.times(factor.signum());
        let factor = factor.saturating_abs();
        Self::new(
            -(-scaled.low).div_euclid(factor),
            scaled.high.div_euclid(factor),
        )
    }

    fn between(one: i128, other: i128) -> Self {
        Self::new(
            Self::ALL.nearest(one.min(other)),
            Self::ALL.nearest(one.max(other)),
        )
    }
}

impl Term {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Terms {
    pub fn node(&self, term: Term) -> &Node {
        &self.entries[term.index()].node
    }

    /// What the term's type and shape alone say about its value.
    pub fn range(&self, term: Term) -> Interval {
        self.entries[term.index()].range
    }

    pub fn bits(&self, term: Term) -> i128 {
        self.entries[term.index()].bits
    }

    pub fn variables(&self, term: Term) -> &[Variable] {
        &self.entries[term.index()].variables
    }

    pub fn as_constant(&self, term: Term) -> Option<i128> {
        match self.node(term) {
            Node::Constant(value) => Some(*value),
            _ => None,
        }
    }

    pub fn constant(&mut self, value: i128) -> Term {
        if let Some(&term) = self.constants.get(&value) {
            return term;
        }
        let term = self.push(Node::Constant(value));
        self.constants.insert(value, term);
        term
    }

    pub fn variable(&mut self, variable: Variable, int_type: IntType) -> Term {
        self.intern(Node::Variable(variable, int_type))
    }

    pub fn within(&mut self, term: Term, interval: Interval) -> Term {
        self.intern(Node::Within(term, interval))
    }

    pub fn difference(&mut self, left: Term, right: Term) -> Term {
        self.add_multiple(left, right, -1)
    }

    pub fn wrap(&mut self, term: Term, int_type: IntType) -> Term {
        if let Some(value) = self.as_constant(term) {
            return self.constant(wrap(value, int_type));
        }
        if Interval::of(int_type).covers(self.range(term)) {
            return term;
        }
        // An inner wrap to the same type changes nothing, and dropping it lets a counter come round.
        let (addends, _) = self.as_sum(term);
        let mut plain = term;
        for (addend, coefficient) in addends {
            if let Node::Wrap(inner, inner_type) = *self.node(addend)
                && inner_type == int_type
            {
                let without = self.add_multiple(plain, addend, coefficient.wrapping_neg());
                plain = self.add_multiple(without, inner, coefficient);
            }
        }
        let (addends, offset) = self.as_sum(plain);
        let reduced = self.sum(addends, wrap(offset, int_type));
        if Interval::of(int_type).covers(self.range(reduced)) {
            return reduced;
        }
        self.intern(Node::Wrap(reduced, int_type))
    }

    /// The exact result. A divisor must not be 0, and a shift must be in 0 to 63.
    pub fn binary(&mut self, op: BinaryOp, left: Term, right: Term) -> Term {
        let zero = self.constant(0);
        match (op, self.as_constant(left), self.as_constant(right)) {
            (_, Some(left), Some(right)) => self.constant(compute(op, left, right)),
            (BinaryOp::Add, ..) => self.add_multiple(left, right, 1),
            (BinaryOp::Sub, ..) => self.add_multiple(left, right, -1),
            (BinaryOp::Mul, Some(factor), _) => self.add_multiple(zero, right, factor),
            (BinaryOp::Mul, _, Some(factor)) => self.add_multiple(zero, left, factor),
            (BinaryOp::Shl, _, Some(count)) => self.add_multiple(zero, left, 1 << (count & 63)),
            (BinaryOp::Div, _, Some(1)) | (BinaryOp::Shr, _, Some(0)) => left,
            (BinaryOp::And, _, Some(mask)) if self.bits(left) & !mask == 0 => left,
            (BinaryOp::And, ..) if self.bits(left) & self.bits(right) == 0 => zero,
            (BinaryOp::Or | BinaryOp::Xor, ..) if self.bits(left) & self.bits(right) == 0 => {
                self.add_multiple(left, right, 1)
            }
            _ => self.intern(Node::Binary(op, left, right)),
        }
    }

    /// Writes a term that is not constant as `factor * base + offset`, with one base for all
    /// the terms that differ only in that way.
    pub fn split(&mut self, term: Term) -> (Term, i128, i128) {
        let Node::Sum(addends, offset) = self.node(term) else {
            return (term, 1, 0);
        };
        let offset = *offset;
        if let [(base, factor)] = addends[..] {
            return (base, factor, offset);
        }
        let sign = addends
            .first()
            .map_or(1, |(_, coefficient)| coefficient.signum());
        let addends = addends
            .iter()
            .map(|&(addend, n)| (addend, n.wrapping_mul(sign)))
            .collect();
        (self.sum(addends, 0), sign, offset)
    }

    pub fn evaluate(&self, term: Term, model: &[i128]) -> i128 {
        match self.node(term) {
            Node::Constant(value) => *value,
            Node::Variable(variable, _) => model[*variable as usize],
            Node::Sum(addends, offset) => addends.iter().fold(*offset, |sum, &(addend, n)| {
                sum.wrapping_add(self.evaluate(addend, model).wrapping_mul(n))
            }),
            Node::Wrap(inner, int_type) => wrap(self.evaluate(*inner, model), *int_type),
            Node::Binary(op, left, right) => compute(
                *op,
                self.evaluate(*left, model),
                self.evaluate(*right, model),
            ),
            Node::Within(inner, interval) => interval.contains(self.evaluate(*inner, model)).into(),
        }
    }

    fn add_multiple(&mut self, left: Term, right: Term, factor: i128) -> Term {
        let (mut addends, offset) = self.as_sum(left);
        let (others, other_offset) = self.as_sum(right);
        for (addend, coefficient) in others {
            let coefficient = coefficient.wrapping_mul(factor);
            match addends.binary_search_by_key(&addend, |entry| entry.0) {
                Ok(index) => addends[index].1 = addends[index].1.wrapping_add(coefficient),
                Err(index) => addends.insert(index, (addend, coefficient)),
            }
        }
        addends.retain(|entry| entry.1 != 0);
        self.sum(
            addends,
            offset.wrapping_add(other_offset.wrapping_mul(factor)),
        )
    }

    fn as_sum(&self, term: Term) -> (Addends, i128) {
        match self.node(term) {
            Node::Constant(value) => (Addends::new(), *value),
            Node::Sum(addends, offset) => (addends.clone(), *offset),
            _ => (smallvec![(term, 1)], 0),
        }
    }

    fn sum(&mut self, addends: Addends, offset: i128) -> Term {
        match addends[..] {
            [] => self.constant(offset),
            [(addend, 1)] if offset == 0 => addend,
            _ => self.intern(Node::Sum(addends, offset)),
        }
    }

    fn intern(&mut self, node: Node) -> Term {
        if let Some(&term) = self.ids.get(&node) {
            return term;
        }
        let term = self.push(node.clone());
        self.ids.insert(node, term);
        term
    }

    fn push(&mut self, node: Node) -> Term {
        let range = range_of(&node, |term| self.range(term));
        let bits = self.bits_of(&node) & bits_below(range);
        let mut variables: SmallVec<[Variable; 4]> = match node {
            Node::Variable(variable, _) => smallvec![variable],
            _ => node
                .operands()
                .iter()
                .flat_map(|&term| self.variables(term))
                .copied()
                .collect(),
        };
        variables.sort_unstable();
        variables.dedup();
        let size = node
            .operands()
            .iter()
            .fold(1, |size: u32, &term| size.saturating_add(self.size(term)));
        self.entries.push(Entry {
            node,
            range,
            bits,
            variables,
            size,
        });
        Term(self.entries.len() as u32 - 1)
    }

    /// The nodes that evaluating the term visits.
    pub fn size(&self, term: Term) -> u32 {
        self.entries[term.index()].size
    }

    fn bits_of(&self, node: &Node) -> i128 {
        let from = |n_zeros: u32| (-1i128).checked_shl(n_zeros).unwrap_or(0);
        match node {
            Node::Constant(value) => *value,
            Node::Sum(addends, offset) => {
                addends
                    .iter()
                    .fold(from(offset.trailing_zeros()), |bits, &(addend, n)| {
                        bits | from(self.bits(addend).trailing_zeros() + n.trailing_zeros())
                    })
            }
            Node::Wrap(inner, _) => from(self.bits(*inner).trailing_zeros()),
            Node::Binary(BinaryOp::And, left, right) => self.bits(*left) & self.bits(*right),
            Node::Binary(BinaryOp::Or | BinaryOp::Xor, left, right) => {
                self.bits(*left) | self.bits(*right)
            }
            _ => -1,
        }
    }
}

impl Node {
    pub fn operands(&self) -> SmallVec<[Term; 4]> {
        match self {
            Self::Constant(_) | Self::Variable(..) => SmallVec::new(),
            Self::Sum(addends, _) => addends.iter().map(|entry| entry.0).collect(),
            Self::Wrap(inner, _) | Self::Within(inner, _) => smallvec![*inner],
            Self::Binary(_, left, right) => smallvec![*left, *right],
        }
    }
}

/// An interval that holds a node's value, given one for each of its operands.
pub fn range_of(node: &Node, range: impl Fn(Term) -> Interval) -> Interval {
    match node {
        Node::Constant(value) => Interval::point(*value),
        Node::Variable(_, int_type) => Interval::of(*int_type),
        Node::Sum(addends, offset) => addends
            .iter()
            .fold(Interval::point(*offset), |sum, &(addend, n)| {
                sum.plus(range(addend).times(n))
            }),
        Node::Wrap(inner, int_type) => match range(*inner) {
            inner if Interval::of(*int_type).covers(inner) => inner,
            inner if inner.low == inner.high => Interval::point(wrap(inner.low, *int_type)),
            _ => Interval::of(*int_type),
        },
        Node::Binary(op, left, right) => binary_range(*op, range(*left), range(*right)),
        Node::Within(inner, interval) => match range(*inner) {
            inner if interval.covers(inner) => Interval::point(1),
            inner if interval.meet(inner).is_empty() => Interval::point(0),
            _ => Interval::new(0, 1),
        },
    }
}

fn binary_range(op: BinaryOp, left: Interval, right: Interval) -> Interval {
    if left.low == left.high && right.low == right.high {
        return Interval::point(compute(op, left.low, right.low));
    }
    let magnitude = left.high.max(left.low.saturating_neg());
    match op {
        BinaryOp::Mul => {
            let (one, other) = (left.times(right.low), left.times(right.high));
            Interval::new(one.low.min(other.low), one.high.max(other.high))
        }
        BinaryOp::Div | BinaryOp::Shr if right.low == right.high => Interval::between(
            compute(op, left.low, right.low),
            compute(op, left.high, right.low),
        ),
        BinaryOp::Div | BinaryOp::Shr if left.low >= 0 && right.low >= 0 => {
            Interval::new(0, left.high)
        }
        BinaryOp::Div | BinaryOp::Shr => Interval::new(-magnitude, magnitude),
        BinaryOp::Rem => {
            let most = magnitude.min((right.high.max(right.low.saturating_neg()) - 1).max(0));
            Interval::new(if left.low >= 0 { 0 } else { -most }, most)
        }
        BinaryOp::And if right.low >= 0 => Interval::new(0, right.high),
        BinaryOp::And if left.low >= 0 => Interval::new(0, left.high),
        BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
            let widest = magnitude.max(right.high).max(right.low.saturating_neg());
            let high = bits_below(Interval::new(0, widest));
            Interval::new(
                if left.low >= 0 && right.low >= 0 {
                    0
                } else {
                    !high
                },
                high,
            )
        }
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Shl => Interval::ALL,
    }
}

fn bits_below(range: Interval) -> i128 {
    if range.low < 0 {
        -1
    } else {
        i128::MAX >> (range.high.leading_zeros().max(1) - 1)
    }
}

/// The number of values of a type. It is 0 for the widest, to which nothing wraps.
pub fn modulus(int_type: IntType) -> i128 {
    let (low, high) = int_type.range().into_inner();
    high.wrapping_sub(low).wrapping_add(1)
}

fn wrap(value: i128, int_type: IntType) -> i128 {
    let low = *int_type.range().start();
    (value.wrapping_sub(low) & modulus(int_type).wrapping_sub(1)).wrapping_add(low)
}

pub fn compute(op: BinaryOp, left: i128, right: i128) -> i128 {
    match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::Div => left.checked_div(right).unwrap_or(0),
        BinaryOp::Rem => left.checked_rem(right).unwrap_or(0),
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::Shl => left << (right & 63),
        BinaryOp::Shr => left >> (right & 63),
    }
}
