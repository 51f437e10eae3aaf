//! Lowers one piece of code to its unit, and to one for each function nested in it.

use prg_schema::facts::{Effect, Exit, Name, Op, Operand, Place};
use prg_schema::program::Unit;
use prg_schema::report::SkipReason;

use super::marks::Marks;
use super::scopes::FunctionId;
use super::values::{Sharing, Value};
use super::{Lowerer, Returns, Shared};
use crate::ast::{self, FunctionBody, Tree};
use crate::bind::STRING;
use crate::symbols::{CodeId, MemberId, Parameter, RefKind, Symbols, Ty};
use crate::syntax::{MemberKind, Modifiers, Part};

/// Stands between a handle and the name of a function that is nested in its code.
pub(crate) const NESTED_MARKER: &str = "#in:";

/// The code's own unit, then those of its nested functions, and the marks of each.
pub(crate) struct Lowered {
    pub units: Box<[Unit]>,
    pub marks: Box<[Marks]>,
}

pub(crate) fn lower_code(
    symbols: &Symbols,
    shared: &Shared,
    code: CodeId,
) -> Result<Lowered, SkipReason> {
    let member = symbols.member(code.member);
    let tree = match member.code(code.part) {
        None if member.is(Modifiers::PRIMARY) => Tree::default(),
        _ => ast::read(&symbols.parse(code)?, symbols.file(code.member.file).text())?,
    };
    let (handle, title) = (symbols.code_handle(code), symbols.title(code));
    let mut lowerer = Lowerer {
        census: &tree.census,
        ..Lowerer::new(symbols, shared, Some(code))
    };
    lowerer.declare_member_parameters(code);
    if member.kind == MemberKind::Constructor && !member.is(Modifiers::STATIC) {
        lowerer.start_constructor(code.member, tree.chained.as_ref());
    }
    lowerer.function_body(&tree.body);
    let has_this = lowerer.this.is_some();
    let mut units = vec![lowerer.finish(handle, Some((title.clone(), member.name)))?];
    units[0].0.hints.is_constructor = member.kind == MemberKind::Constructor;

    // Lowering a nested function can declare more of them.
    let mut function = 0;
    while let Some(nested) = lowerer.scopes.functions.get(function) {
        let place = (
            format!("{title}{NESTED_MARKER}{}", nested.suffix).into(),
            nested.syntax.name_range,
        );
        lowerer = Lowerer {
            census: &tree.census,
            scopes: lowerer.scopes,
            ..Lowerer::new(symbols, shared, Some(code))
        };
        lowerer.nested_function(function, has_this);
        units.push(lowerer.finish(lowerer.function_handle(function), Some(place))?);
        function += 1;
    }
    let (units, marks): (Vec<_>, Vec<_>) = units.into_iter().unzip();
    Ok(Lowered {
        units: units.into(),
        marks: marks.into(),
    })
}

/// The unit of code that did not parse: it takes the right parameters, and may do anything.
pub(crate) fn opaque_unit(symbols: &Symbols, shared: &Shared, code: CodeId) -> Option<Unit> {
    let mut lowerer = Lowerer::new(symbols, shared, Some(code));
    lowerer.declare_member_parameters(code);
    let handle = symbols.code_handle(code);
    let arguments = (0..lowerer.n_parameters).map(Operand::Local).collect();
    let result = lowerer.outside(Effect::Anything, &handle, arguments, Ty::Unknown);
    lowerer
        .graph
        .close(Exit::Return(result.as_local().map(Operand::Local)));
    Some(lowerer.finish(handle, None).ok()?.0)
}

impl<'a> Lowerer<'a> {
    pub(super) fn declare_this(&mut self, ty: Ty) -> Value {
        let local = self.temporary(&ty);

        self.names.push((local, "this"));
        self.n_parameters = 1;
        self.this
            .insert(Value::local(local, ty).non_null().shared(Sharing::Stored))
            .clone()
    }

    pub(super) fn declare_member_parameters(&mut self, code: CodeId) {
        let (member, signature) = (
            self.symbols.member(code.member),
            self.symbols.signature(code.member),
        );
        if !member.is(Modifiers::STATIC) {
            self.declare_this(self.symbols.self_type(self.symbols.owner(code.member)));
        }
        for parameter in &signature.parameters {
            self.declare_parameter(&parameter.name, parameter);
        }
        let is_accessor_with_value = code.part == Part::Setter
            || (code.part == Part::Getter && member.kind == MemberKind::Event);
        if is_accessor_with_value {
            self.declare("value", signature.result.clone(), false);
        } else if member.kind == MemberKind::TopLevel {
            self.result = Ty::Unknown;
            if signature.parameters.is_empty() {
                self.declare("args", Ty::Array(STRING.into(), 1), false);
            }
        } else if member.kind == MemberKind::Method {
            self.set_result(&signature.result, member.is(Modifiers::ASYNC));
        } else {
            self.result = signature.result.clone();
        }
        if member.is(Modifiers::REF) && code.part != Part::Initializer {
            self.returns = Returns::Address;
        }
        self.n_parameters = self.graph.locals.len() as u32;
    }

    fn declare_parameter(&mut self, name: &'a str, parameter: &Parameter) {
        self.declare(
            name,
            parameter.ty.clone(),
            matches!(parameter.ref_kind, RefKind::Ref | RefKind::Out),
        );
    }

    fn set_result(&mut self, ty: &Ty, is_async: bool) {
        self.result = match self.binder.awaited(ty) {
            Some(awaited) => {
                self.returns = if is_async {
                    Returns::Value
                } else {
                    Returns::Task
                };
                awaited
            }
            None if is_async && *ty != Ty::Void => Ty::Unknown,
            None => ty.clone(),
        };
    }

    fn nested_function(&mut self, function: FunctionId, has_this: bool) {
        let nested = &self.scopes.functions[function];
        let (syntax, signature, scope) = (nested.syntax, nested.signature.clone(), nested.scope);
        self.scopes.unit += 1;
        self.scopes.open(scope);
        if let (Some(within), true) = (self.within(), has_this) {
            self.declare_this(self.symbols.self_type(self.symbols.owner(within)));
        }
        for (written, parameter) in syntax
            .parameters
            .iter()
            .flatten()
            .zip(&signature.parameters)
        {
            self.declare_parameter(written.name, parameter);
        }
        self.declare_captures(function);
        self.n_parameters = self.graph.locals.len() as u32;
        self.set_result(&signature.result, syntax.is_async);
        if syntax.returns_address() {
            self.returns = Returns::Address;
        }
        if let Some(body) = &syntax.body {
            self.function_body(body);
        }
    }

    fn function_body(&mut self, body: &'a FunctionBody<'a>) {
        match body {
            FunctionBody::Block(statements) => self.block(statements),
            FunctionBody::Expression(value) => {
                self.start_statement(value);
                self.return_statement(Some(value), value.range);
            }
        }
        self.graph.close(Exit::Return(None));
    }

    /// What a constructor does before its body.
    fn start_constructor(&mut self, id: MemberId, chained: Option<&'a ast::ChainedCall<'a>>) {
        let (Some(this), owner) = (self.this.clone(), self.symbols.owner(id)) else {
            return;
        };
        if self.symbols.member(id).is(Modifiers::PRIMARY) {
            // The parameters are the locals after `this`.
            for (local, parameter) in (1..).zip(&self.symbols.signature(id).parameters) {
                let field: Name = self.binder.parameter_field(owner, &parameter.name);
                self.emit(Op::Store(Place::Field(0, field), Operand::Local(local)));
            }
        }
        let is_chained_to_own = chained.is_some_and(|chained| !chained.is_base);
        if !is_chained_to_own {
            self.initialize_fields(owner, &this);
        }
        let arguments = self.arguments(chained.map_or(&[], |chained| &chained.arguments));
        let ty = if is_chained_to_own {
            Some(this.ty.clone())
        } else {
            self.base_class(&this.ty)
        };
        if let Some(ty) = ty {
            self.run_constructor(&ty, &this, arguments, chained.map(|chained| chained.range));
        }
    }
}
