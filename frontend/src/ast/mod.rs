//! A body as a typed tree, so that nothing after this module knows the parser's node names.
//!
//! Names and types are slices of the file's text. Parentheses and `!` after an operand are gone.

mod expressions;
mod literals;
mod patterns;
mod reader;
mod statements;

pub(crate) use literals::integer_literal;
pub(crate) use reader::read;

use prg_schema::facts::Name;

use crate::symbols::{Primitive, RefKind};
use crate::syntax::TextRange;

/// One piece of code, with what must be known of it before it is lowered.
#[derive(Default)]
pub(crate) struct Tree<'a> {
    pub body: FunctionBody<'a>,
    /// A constructor's `: base(...)` or `: this(...)`.
    pub chained: Option<ChainedCall<'a>>,
    pub census: Census<'a>,
}

pub(crate) struct ChainedCall<'a> {
    pub is_base: bool,
    pub arguments: Vec<Argument<'a>>,
    pub range: TextRange,
}

/// What is done to variables, by name alone, so each list errs towards holding too much.
/// All are sorted.
#[derive(Default)]
pub(crate) struct Census<'a> {
    /// Every write of a simple name, with its position.
    pub writes: Vec<(&'a str, u32)>,
    /// The names that can change at any time: a delegate writes them, or a pointer may.
    pub shared: Vec<&'a str>,
    pub written_by_local_functions: Vec<&'a str>,
}

/// A lambda, an anonymous method or a local function.
pub(crate) struct Function<'a> {
    /// Absent unless it is a local function.
    pub name: Option<&'a str>,
    pub result: Option<&'a str>,
    /// Absent for `delegate { }`, which takes any.
    pub parameters: Option<Vec<Parameter<'a>>>,
    /// Absent if it is `extern`.
    pub body: Option<FunctionBody<'a>>,
    /// The names that it uses and does not declare, in ascending order.
    pub free_names: Vec<&'a str>,
    pub is_async: bool,
    pub is_iterator: bool,
    pub has_loop: bool,
    /// Whether running it may change anything but its own variables.
    pub has_effects: bool,
    pub range: TextRange,
    pub name_range: TextRange,
}

pub(crate) struct Parameter<'a> {
    pub name: &'a str,
    pub ty: Option<&'a str>,
    pub ref_kind: RefKind,
    pub is_params: bool,
    pub default: Option<TextRange>,
}

pub(crate) enum FunctionBody<'a> {
    Block(Vec<Stmt<'a>>),
    Expression(Expr<'a>),
}

pub(crate) struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub range: TextRange,
}

pub(crate) enum StmtKind<'a> {
    Block(Vec<Stmt<'a>>),
    Checked(bool, Box<Stmt<'a>>),
    Expression(Expr<'a>),
    Declaration(Declaration<'a>),
    /// `using var x = ...;`, which lasts to the end of its block.
    UsingDeclaration(Declaration<'a>, bool),
    LocalFunction(Box<Function<'a>>),
    /// The arms of an `if` and of each `else if`, then the last `else`.
    If(Vec<(Expr<'a>, Stmt<'a>)>, Option<Box<Stmt<'a>>>),
    Switch(Expr<'a>, Vec<Section<'a>>),
    Loop(Box<Loop<'a>>),
    Foreach(Box<Foreach<'a>>),
    /// It stands before the statement that it labels.
    Label(&'a str),
    Goto(&'a str),
    /// `goto case`, or without a value `goto default`.
    GotoCase(Option<Expr<'a>>),
    Break(Option<&'a str>),
    Continue(Option<&'a str>),
    Return(Option<Expr<'a>>),
    Throw(Option<Expr<'a>>),
    YieldReturn(Expr<'a>),
    Try(Box<Stmt<'a>>, Vec<Catch<'a>>, Option<Box<Stmt<'a>>>),
    /// A resource with no variable, the body, and whether disposal is awaited.
    Using(Expr<'a>, Box<Stmt<'a>>, bool),
    Lock(Expr<'a>, Box<Stmt<'a>>),
    Unsupported,
}

pub(crate) struct Declaration<'a> {
    /// Absent for `var`.
    pub ty: Option<&'a str>,
    pub is_ref: bool,
    pub is_const: bool,
    pub variables: Vec<(&'a str, Option<Expr<'a>>)>,
}

/// A `while`, `do` or `for`.
pub(crate) struct Loop<'a> {
    pub initializers: Vec<Stmt<'a>>,
    pub condition: Option<Expr<'a>>,
    pub updates: Vec<Expr<'a>>,
    pub body: Stmt<'a>,
    pub tests_first: bool,
    pub header: TextRange,
}

pub(crate) struct Foreach<'a> {
    pub variable: Expr<'a>,
    pub is_ref: bool,
    pub is_async: bool,
    pub collection: Expr<'a>,
    pub body: Stmt<'a>,
    pub header: TextRange,
}

pub(crate) struct Section<'a> {
    pub labels: Vec<CaseLabel<'a>>,
    pub body: Vec<Stmt<'a>>,
}

pub(crate) struct CaseLabel<'a> {
    /// Absent for `default`.
    pub pattern: Option<Pattern<'a>>,
    pub guard: Option<Expr<'a>>,
    pub range: TextRange,
}

pub(crate) struct Catch<'a> {
    pub ty: Option<&'a str>,
    pub variable: Option<&'a str>,
    pub filter: Option<Expr<'a>>,
    pub body: Stmt<'a>,
    pub header: TextRange,
}

pub(crate) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub range: TextRange,
    /// Whether it assigns anything, so that operands before it must be saved.
    pub assigns: bool,
}

type Sub<'a> = Box<Expr<'a>>;

pub(crate) enum ExprKind<'a> {
    Null,
    Integer(i128, Primitive),
    Real(Primitive),
    Text(Name),
    /// Text whose value is not known, after the expressions in it.
    Interpolated(Vec<Expr<'a>>),
    Utf8Text(Name),
    This,
    Base,
    Name(SimpleName<'a>),
    /// A keyword such as `int`, or a name that starts with `alias::`.
    Type(&'a str),
    Member(Sub<'a>, SimpleName<'a>),
    Index(Sub<'a>, Vec<Argument<'a>>),
    Invoke(Sub<'a>, Vec<Argument<'a>>),
    /// `a?.b`, in whose second part [`ExprKind::Receiver`] stands for the first.
    IfNotNull(Sub<'a>, Sub<'a>),
    /// The object that `?.` tested, or that an initialiser sets up.
    Receiver,
    Unary(UnaryOperator, Sub<'a>),
    /// `++` or `--`, and whether it comes first.
    Step(Operator, Sub<'a>, bool),
    Binary(Operator, Sub<'a>, Sub<'a>),
    Assign(Option<Operator>, Sub<'a>, Sub<'a>),
    Conditional(Sub<'a>, Sub<'a>, Sub<'a>),
    Switch(Sub<'a>, Vec<(CaseLabel<'a>, Expr<'a>)>),
    Is(Sub<'a>, Box<Pattern<'a>>),
    As(Sub<'a>, &'a str),
    Cast(&'a str, Sub<'a>),
    Checked(bool, Sub<'a>),
    Await(Sub<'a>),
    Throw(Sub<'a>),
    Ref(Sub<'a>),
    Default(Option<&'a str>),
    SizeOf(&'a str),
    TypeOf(&'a str),
    Range(Option<Sub<'a>>, Option<Sub<'a>>),
    Tuple(Vec<Argument<'a>>),
    /// `int x` or, with no type, `var x`.
    Declare(Option<&'a str>, &'a str),
    New(Box<Creation<'a>>),
    NewArray(Box<ArrayCreation<'a>>),
    /// `{ a, b }` or `[a, b]`.
    Items(Vec<Expr<'a>>),
    Spread(Sub<'a>),
    With(Sub<'a>, Vec<(&'a str, Expr<'a>)>),
    Anonymous(Vec<Expr<'a>>),
    Lambda(Box<Function<'a>>),
    /// A query expression, whose clauses run whenever outside code asks.
    Query(Box<Function<'a>>),
    Unsupported,
}

pub(crate) struct SimpleName<'a> {
    pub text: &'a str,
    pub type_arguments: Box<[&'a str]>,
}

pub(crate) struct Argument<'a> {
    pub name: Option<&'a str>,
    pub ref_kind: RefKind,
    pub value: Expr<'a>,
}

pub(crate) struct Creation<'a> {
    /// Absent for `new()`.
    pub ty: Option<&'a str>,
    pub arguments: Vec<Argument<'a>>,
    pub initializer: Vec<Expr<'a>>,
}

pub(crate) struct ArrayCreation<'a> {
    /// The array's type without its sizes. Absent for `new[]`.
    pub ty: Option<String>,
    pub rank: u8,
    pub sizes: Vec<Expr<'a>>,
    pub items: Option<Vec<Expr<'a>>>,
    pub is_on_stack: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOperator {
    Plus,
    Minus,
    Not,
    Complement,
    FromEnd,
    Dereference,
    AddressOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    AndAlso,
    OrElse,
    Coalesce,
}

pub(crate) enum Pattern<'a> {
    /// `_`, or `var x`.
    Any(Option<&'a str>),
    /// A constant, or a name that turns out to be a type.
    Constant(Expr<'a>),
    Relation(Operator, Expr<'a>),
    Not(Box<Pattern<'a>>),
    And(Box<Pattern<'a>>, Box<Pattern<'a>>),
    Or(Box<Pattern<'a>>, Box<Pattern<'a>>),
    Object(ObjectPattern<'a>),
    List(Vec<Pattern<'a>>, Option<&'a str>),
    Slice(Box<Pattern<'a>>),
}

#[derive(Default)]
pub(crate) struct ObjectPattern<'a> {
    pub ty: Option<&'a str>,
    pub positions: Vec<Pattern<'a>>,
    /// Each with its dotted path.
    pub properties: Vec<(&'a str, Pattern<'a>)>,
    pub variable: Option<&'a str>,
}

/// Each operator's symbol, in the order of the variants.
const OPERATORS: [(Operator, &str); 20] = [
    (Operator::Add, "+"),
    (Operator::Subtract, "-"),
    (Operator::Multiply, "*"),
    (Operator::Divide, "/"),
    (Operator::Remainder, "%"),
    (Operator::And, "&"),
    (Operator::Or, "|"),
    (Operator::Xor, "^"),
    (Operator::ShiftLeft, "<<"),
    (Operator::ShiftRight, ">>"),
    (Operator::UnsignedShiftRight, ">>>"),
    (Operator::Equal, "=="),
    (Operator::NotEqual, "!="),
    (Operator::Less, "<"),
    (Operator::LessOrEqual, "<="),
    (Operator::Greater, ">"),
    (Operator::GreaterOrEqual, ">="),
    (Operator::AndAlso, "&&"),
    (Operator::OrElse, "||"),
    (Operator::Coalesce, "??"),
];

impl Operator {
    fn from_symbol(symbol: &str) -> Option<Self> {
        let entry = OPERATORS.iter().find(|entry| entry.1 == symbol);
        entry.map(|entry| entry.0)
    }

    pub fn symbol(self) -> &'static str {
        OPERATORS[self as usize].1
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn is_comparison(self) -> bool {
        use Operator::{Greater, GreaterOrEqual, Less, LessOrEqual};
        self.is_equality() || matches!(self, Less | LessOrEqual | Greater | GreaterOrEqual)
    }

    pub fn is_shift(self) -> bool {
        matches!(
            self,
            Self::ShiftLeft | Self::ShiftRight | Self::UnsignedShiftRight
        )
    }
}

impl Census<'_> {
    pub fn is_written_outside(&self, name: &str, range: TextRange) -> bool {
        let writes = &self.writes[self.writes.partition_point(|write| write.0 < name)..];
        let writes = &writes[..writes.partition_point(|write| write.0 == name)];
        writes
            .first()
            .into_iter()
            .chain(writes.last())
            .any(|write| !range.contains(write.1))
    }
}

impl Default for FunctionBody<'_> {
    fn default() -> Self {
        Self::Block(Vec::new())
    }
}

impl Function<'_> {
    pub fn returns_address(&self) -> bool {
        self.result
            .is_some_and(|ty| ty.split_whitespace().next() == Some("ref"))
    }
}

impl<'a> Expr<'a> {
    /// The identifier, if that is all there is to it.
    pub fn as_name(&self) -> Option<&'a str> {
        match &self.kind {
            ExprKind::Name(name) if name.type_arguments.is_empty() => Some(name.text),
            _ => None,
        }
    }

    /// The identifier that it ends in: `c` of `a.b.c`.
    pub fn last_name(&self) -> Option<&'a str> {
        match &self.kind {
            ExprKind::Name(name) | ExprKind::Member(_, name) => Some(name.text),
            _ => None,
        }
    }
}

/// Runs a step of a recursion over syntax, on a new piece of stack if little is left.
pub(crate) fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, step)
}
