//! The units that no source spells out: initialisers, struct copies and dispatch tables.

use prg_schema::facts::{Effect, Exit, Name, Op, Operand, Origin, Place, Type};
use prg_schema::program::Unit;

use super::calls::Route;
use super::values::{Repr, Sharing, Value, is_true};
use super::{Lowerer, Returns, Shared};
use crate::bind::{BOOL, Dispatch};
use crate::symbols::{CodeId, Symbols, Ty, TypeId};
use crate::syntax::{Modifiers, Part};

const DISPATCH_MARKER: &str = "#dispatch:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Synthesized {
    /// Gives a new object's own fields their defaults and initialisers.
    Initializer(TypeId),
    /// The constructor of a class that declares none.
    Constructor(TypeId),
    Copy(TypeId),
    Default(TypeId),
    /// Calls what this slot is in the receiver, whose static type comes second.
    Dispatch(CodeId, TypeId),
}

impl Synthesized {
    pub fn handle(self, symbols: &Symbols) -> Name {
        let (id, suffix) = match self {
            Self::Initializer(id) => (id, "init"),
            Self::Constructor(id) => (id, "new"),
            Self::Copy(id) => (id, "copy"),
            Self::Default(id) => (id, "default"),
            Self::Dispatch(slot, class) => {
                let accessor = match slot.part {
                    Part::Getter => "get:",
                    Part::Setter => "set:",
                    Part::Body | Part::Initializer => "",
                };
                return format!(
                    "{}{DISPATCH_MARKER}{accessor}{}",
                    symbols.member_handle(slot.member),
                    symbols.type_handle(class)
                )
                .into();
            }
        };
        format!("{}#{suffix}", symbols.type_handle(id)).into()
    }

    pub fn from_handle(symbols: &Symbols, handle: &str) -> Option<Self> {
        if let Some((slot, rest)) = handle.split_once(DISPATCH_MARKER) {
            let (part, class) = match rest.split_once(':') {
                Some(("get", class)) => (Part::Getter, class),
                Some(("set", class)) => (Part::Setter, class),
                _ => (Part::Body, rest),
            };
            return Some(Self::Dispatch(
                CodeId {
                    member: symbols.member_by_handle(slot)?,
                    part,
                },
                symbols.type_by_handle(class)?,
            ));
        }
        let (class, suffix) = handle.rsplit_once('#')?;
        let unit = match suffix {
            "init" => Self::Initializer,
            "new" => Self::Constructor,
            "copy" => Self::Copy,
            "default" => Self::Default,
            _ => return None,
        };
        symbols.type_by_handle(class).map(unit)
    }

    pub fn owner(self) -> TypeId {
        match self {
            Self::Initializer(id)
            | Self::Constructor(id)
            | Self::Copy(id)
            | Self::Default(id)
            | Self::Dispatch(_, id) => id,
        }
    }
}

pub(crate) fn lower_synthesized(
    symbols: &Symbols,
    shared: &Shared,
    synthesized: Synthesized,
) -> Option<Unit> {
    let (id, mut lowerer) = (synthesized.owner(), Lowerer::new(symbols, shared, None));
    let ty = symbols.self_type(id);
    let result = match synthesized {
        Synthesized::Default(_) => Some(lowerer.default_struct(id, ty)),
        _ => {
            let this = lowerer.declare_this(ty);
            lowerer.synthesize(synthesized, &this)
        }
    };
    let result = result.map(|result| lowerer.operand(&result));
    lowerer.graph.close(Exit::Return(result));
    let (mut unit, _) = lowerer.finish(synthesized.handle(symbols), None).ok()?;
    unit.hints.owner = Some(symbols.type_handle(id).clone());
    unit.hints.is_constructor = matches!(
        synthesized,
        Synthesized::Initializer(_) | Synthesized::Constructor(_)
    );
    if symbols.definition(id).is_catalogue {
        unit.method.origin = Origin::Catalogue;
    }
    Some(unit)
}

impl Lowerer<'_> {
    fn synthesize(&mut self, synthesized: Synthesized, this: &Value) -> Option<Value> {
        match synthesized {
            Synthesized::Initializer(id) => self.store_initial_values(id, this),
            Synthesized::Constructor(id) => {
                self.store_initial_values(id, this);
                let base = self.base_class(&this.ty)?;
                self.run_constructor(&base, this, Vec::new(), None);
            }
            Synthesized::Copy(id) => {
                let class = self.binder.class_name(&this.ty);
                let copy = self.compute(this.ty.clone(), |local| Op::New(local, class));
                self.copy_cells(id, this, &copy);
                return Some(copy);
            }
            Synthesized::Dispatch(slot, class) => self.dispatch_table(slot, class, this),
            Synthesized::Default(_) => {}
        }
        None
    }

    fn default_struct(&mut self, id: TypeId, ty: Ty) -> Value {
        let class = self.binder.class_name(&ty);
        let object = self.compute(ty, |local| Op::New(local, class));
        for (name, ty) in self.cells(id) {
            self.store_default(&object, name, &ty);
        }
        object
    }

    /// A default that is not modelled leaves the cell unknown.
    fn store_default(&mut self, object: &Value, name: Name, ty: &Ty) {
        if let Repr::Operand(operand) = self.default_value(ty).repr {
            let object = self.in_local(object);
            self.emit(Op::Store(Place::Field(object, name), operand));
        }
    }

    fn store_initial_values(&mut self, id: TypeId, this: &Value) {
        for member in self.binder.instance_cells(id) {
            let (name, ty) = (
                self.symbols.member_handle(member),
                &self.symbols.signature(member).result,
            );
            let declaration = self.symbols.member(member);
            if declaration.code(Part::Initializer).is_some() {
                let handle = self.symbols.code_handle(CodeId {
                    member,
                    part: Part::Initializer,
                });
                let (object, value) = (self.in_local(this), self.temporary(ty));
                self.emit(Op::Call(Some(value), handle, vec![Operand::Local(object)]));
                self.emit(Op::Store(Place::Field(object, name), Operand::Local(value)));
            } else if !declaration.is(Modifiers::PRIMARY | Modifiers::FIXED | Modifiers::REF) {
                self.store_default(this, name, ty);
            }
        }
    }

    fn dispatch_table(&mut self, slot: CodeId, class: TypeId, this: &Value) {
        self.this = None;
        self.graph.locals.clear();
        self.enums.clear();
        self.declare_member_parameters(slot);
        self.graph.locals[0] = self.binder.fact_type(&this.ty);
        let operands: Vec<Operand> = (0..self.n_parameters).map(Operand::Local).collect();
        let Dispatch::Table(table) = self.dispatch(slot.member, class) else {
            return;
        };
        let ty = self.result.clone();
        for (position, &(class, target)) in table.iter().enumerate() {
            let next = self.graph.block();
            if position + 1 < table.len() {
                let class = self.symbols.type_handle(class).clone();
                let is_instance =
                    self.compute(BOOL, |local| Op::Is(local, Operand::Local(0), class));
                let is_instance = self.operand(&is_instance);
                self.guard(is_true(is_instance), next);
            }
            let result = match self.returns {
                Returns::Address => Some(self.graph.local(Type::Address)),
                _ => (ty != Ty::Void).then(|| self.temporary(&ty)),
            };
            let op = match (
                self.direct_route(target, slot.part),
                result,
                operands.last(),
            ) {
                (Route::Unit(handle), ..) => Op::Call(result, handle, operands.clone()),
                (Route::Cell(member), Some(result), _) => {
                    Op::Load(result, Place::Field(0, self.symbols.member_handle(member)))
                }
                (Route::Cell(member), None, Some(&value)) => {
                    Op::Store(Place::Field(0, self.symbols.member_handle(member)), value)
                }
                _ => Op::Outside(
                    result,
                    Effect::Anything,
                    self.symbols.member_handle(target),
                    Vec::new(),
                ),
            };
            let is_cell = matches!(op, Op::Load(..));
            self.emit(op);
            let result = result.map(|result| match is_cell {
                true => self.owned_operand(
                    Value::local(result, ty.clone()).shared(Sharing::Stored),
                    &ty,
                ),
                false => Operand::Local(result),
            });
            self.graph.close(Exit::Return(result));
            self.graph.enter(next);
        }
    }
}
