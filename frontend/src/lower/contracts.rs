//! Lowers a call that a project contract is about, to a call of a declared method.

use prg_schema::certificate::Outcome;
use prg_schema::facts::{Effect, IntType, Name, Op, Type};
use prg_schema::program::{ANY_CLASS, MethodHints, Unit};
use prg_schema::source::MarkKind;

use super::Lowerer;
use super::arguments::{Passed, Settled};
use super::graph::Wording;
use super::outside::OutsideCall;
use super::places::{FieldTarget, Target};
use super::values::Value;
use crate::bind::{BOOL, Dispatch, INT, is_open};
use crate::catalogue::conventions::Access;
use crate::declared::summary::Root;
use crate::declared::{Callee, Claim, Contract, Contracts, Progress};
use crate::symbols::{MemberId, RefKind, Ty};
use crate::syntax::{Modifiers, Part, TextRange};

/// The use of a member that a contract is about.
pub(super) struct ContractCall<'c> {
    contract: &'c Contract,
    call: OutsideCall<'c>,
    /// Absent if the member has no declaration.
    member: Option<MemberId>,
    range: Option<TextRange>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn contract_call(
        &self,
        id: MemberId,
        access: Access,
        result: &Ty,
        range: Option<TextRange>,
    ) -> Option<ContractCall<'a>> {
        let name = self.symbols.name(id);
        let contracts = self
            .contracts()
            .filter(|contracts| contracts.names().any(|listed| listed == name))?;
        let (owner, handle) = (self.symbols.owner(id), self.symbols.member_handle(id));
        let contract = contracts.about(
            name,
            Callee::Declared {
                owner: self.symbols.type_handle(owner),
                handle: &handle,
            },
        )?;
        let call = OutsideCall {
            owner: &self.symbols.definition(owner).name,
            name,
            access,
            effect: None,
            result: result.clone(),
        };
        Some(ContractCall {
            contract,
            call,
            member: Some(id),
            range,
        })
    }

    /// Lowers the use of a member that has no declaration, by its contract if there is one.
    pub(super) fn call_undeclared(
        &mut self,
        call: OutsideCall<'_>,
        range: Option<TextRange>,
        receiver: Option<Value>,
        arguments: Vec<Passed<'a>>,
    ) -> Value {
        let callee = Callee::Undeclared {
            owner: call.owner,
            n_arguments: arguments.len(),
        };
        let contracts = self.contracts().filter(|_| call.access != Access::Set);
        match contracts.and_then(|contracts| contracts.about(call.name, callee)) {
            Some(contract) => self.call_by_contract(
                ContractCall {
                    contract,
                    call,
                    member: None,
                    range,
                },
                receiver,
                arguments,
            ),
            None => self.call_outside(call, receiver, arguments),
        }
    }

    /// The models are checked as they stand, so no contract reaches into them.
    fn contracts(&self) -> Option<&'a Contracts> {
        self.within()
            .filter(|&within| !self.binder.is_catalogue(within))
            .map(|_| &self.shared.contracts)
    }

    pub(super) fn call_by_contract(
        &mut self,
        site: ContractCall<'_>,
        receiver: Option<Value>,
        arguments: Vec<Passed<'a>>,
    ) -> Value {
        let effect = match (&site.contract.claim, site.call.access) {
            (Claim::Progress(progress), _) => {
                return self.call_declared(&site, progress, receiver, arguments);
            }
            (Claim::Query(true), _) => Effect::Query,
            (Claim::Query(false), Access::Get) => Effect::Unstable,
            (Claim::Query(false), _) => Effect::Call,
        };
        self.call_outside(
            OutsideCall {
                effect: Some(effect),
                ..site.call
            },
            receiver,
            arguments,
        )
    }

    /// Reads an outside property that some contract names as its measure, or that may bound one.
    pub(super) fn read_measure(
        &mut self,
        call: &OutsideCall<'_>,
        receiver: Option<&Value>,
    ) -> Option<Value> {
        let contracts = self.contracts().filter(|_| call.access == Access::Get)?;
        // As a query, the bound would be forgotten each time that a contract moves the measure.
        let is_bound = matches!(call.name, "Length" | "Count")
            && contracts.moves_a_measure_in(self.code_text());
        if call.effect.is_some() || !(is_bound || contracts.measures(call.name)) {
            return None;
        }
        let holder = receiver
            .filter(|_| is_open(&call.result) || self.binder.int_type(&call.result).is_some())?;
        let cell = self.outside_measure(holder.clone(), call.name, call.result.clone());
        Some(self.read(&cell))
    }

    /// A measure that outside code holds is taken to be a field, so that a contract can move it.
    fn outside_measure(&self, holder: Value, name: &str, ty: Ty) -> Target<'a> {
        let ty = if is_open(&ty) { INT } else { ty };
        Target::Field(FieldTarget {
            object: Some(holder),
            name: format!("{ANY_CLASS}.{name}").into(),
            ty,
            member: None,
        })
    }

    fn call_declared(
        &mut self,
        site: &ContractCall<'_>,
        progress: &Progress,
        receiver: Option<Value>,
        arguments: Vec<Passed<'a>>,
    ) -> Value {
        let ContractCall { contract, call, .. } = site;
        let arguments: Vec<(Option<&str>, RefKind, Settled<'a>)> = arguments
            .into_iter()
            .map(|argument| {
                (
                    argument.name,
                    argument.ref_kind,
                    match self.settle(argument, &Ty::Unknown) {
                        Settled::Value(value) => Settled::Value(self.owned(value)),
                        place => place,
                    },
                )
            })
            .collect();
        let position = match progress.root {
            Root::Receiver => None,
            Root::Argument(index) => {
                let parameter = site
                    .member
                    .and_then(|id| self.symbols.signature(id).parameters.get(index));
                let named = parameter.and_then(|parameter| {
                    arguments
                        .iter()
                        .position(|(name, ..)| *name == Some(&*parameter.name))
                });
                named.or(Some(index).filter(|&index| {
                    arguments
                        .get(index)
                        .is_some_and(|(name, ..)| name.is_none())
                }))
            }
        };
        let root = match (progress.root, position.map(|position| &arguments[position])) {
            (Root::Receiver, _) => receiver.clone().map(Target::Value),
            (_, Some((_, _, Settled::Value(value)))) => Some(Target::Value(value.clone())),
            (_, Some((_, RefKind::Ref, Settled::Place(target)))) => Some(target.clone()),
            _ => None,
        };
        let measure = root.and_then(|root| self.find_measure(root, &progress.members));
        let fitting = measure.zip(self.declared_result(progress, &call.result));

        let mut values: Vec<Value> = receiver.into_iter().collect();
        let mut written = Vec::new();
        for (index, (_, _, argument)) in arguments.into_iter().enumerate() {
            match argument {
                Settled::Value(value) => values.push(value),
                Settled::Place(_) if fitting.is_some() && position == Some(index) => {}
                Settled::Place(target) => written.push(target),
            }
        }
        let result = match fitting {
            Some(((measure, int_type), result)) => {
                let mut operands = vec![self.address_of(&measure)];
                operands.extend(values.iter().map(|value| self.operand(value)));
                let handle =
                    self.declared_unit(contract, progress, int_type, values.len() as u32, &result);
                self.mark_call(site);
                let target = self.call_result(&result, result.clone(), false, |local| {
                    Op::Call(local, handle, operands)
                });
                self.read(&target)
            }
            None => {
                self.shared.contracts.note_misfit(contract);
                let operands = values.iter().map(|value| self.operand(value)).collect();
                self.outside(
                    Effect::Anything,
                    &contract.key,
                    operands,
                    call.result.clone(),
                )
            }
        };
        for target in written {
            let value = self.outside(
                Effect::Pure,
                &format!("{} (out)", contract.key),
                Vec::new(),
                self.type_of(&target),
            );
            self.store(&target, value);
        }
        result
    }

    fn code_text(&self) -> &'a str {
        let text = self
            .code
            .and_then(|code| self.binder.code_text(code.member, code.part));
        text.unwrap_or_default()
    }

    fn mark_call(&mut self, site: &ContractCall<'_>) {
        let name = site.call.name;
        if let Some(range) = site.range
            && let Some(offset) = range.of(self.text()).find(name)
        {
            let start = range.start + offset as u32;
            let name = TextRange::new(start, start + name.len() as u32);
            self.graph.mark(MarkKind::Call, range, Wording::Other(name));
        }
    }

    /// The result's type, if it can have the contract's outcomes.
    fn declared_result(&self, progress: &Progress, result: &Ty) -> Option<Ty> {
        let int_type = self.binder.int_type(
            &self
                .binder
                .awaited(result)
                .unwrap_or_else(|| result.clone()),
        );
        match (progress.outcomes.first()?, int_type) {
            (Outcome::False, None) if is_open(result) => Some(BOOL),
            (Outcome::Zero, None) if is_open(result) => Some(INT),
            (Outcome::Zero, Some(IntType::Bool)) => None,
            (Outcome::False, Some(IntType::Bool))
            | (Outcome::Zero, Some(_))
            | (Outcome::Null, None)
            | (Outcome::Returns, _) => Some(result.clone()),
            _ => None,
        }
    }

    fn declared_unit(
        &self,
        contract: &Contract,
        progress: &Progress,
        measure: IntType,
        n_values: u32,
        result: &Ty,
    ) -> Name {
        let result = match self
            .binder
            .awaited(result)
            .unwrap_or_else(|| result.clone())
        {
            Ty::Void => Type::Any,
            result => self.binder.fact_type(&result),
        };
        let shown = match &result {
            Type::Int(int_type) => format!("{int_type:?}"),
            Type::Ref(class) => class.to_string(),
            Type::Address | Type::Any => "Any".to_owned(),
        };
        let handle: Name = format!("{}/{n_values} on {measure:?} -> {shown}", contract.key).into();
        self.shared.declared.get_or_init(handle.clone(), || Unit {
            method: progress.lower(handle.clone(), measure, n_values, result),
            source: None,
            hints: MethodHints::default(),
        });
        handle
    }

    /// The integer cell that these members lead to.
    fn find_measure(
        &mut self,
        root: Target<'a>,
        members: &[String],
    ) -> Option<(Target<'a>, IntType)> {
        let mut target = root;
        for (index, name) in members.iter().enumerate() {
            let holder = self.read(&target);
            target = self.measure_member(holder, name, index + 1 == members.len())?;
        }
        let int_type = self.binder.int_type(&self.type_of(&target))?;
        matches!(
            target,
            Target::Variable(_) | Target::Field(_) | Target::Element(..) | Target::Address(..)
        )
        .then_some((target, int_type))
    }

    fn measure_member(&mut self, holder: Value, name: &str, is_last: bool) -> Option<Target<'a>> {
        let found = self.any_member(&holder.ty, name);
        if let Some(id) = found.and_then(|id| self.cell_behind(&holder.ty, id)) {
            return Some(self.typed_cell(
                id,
                Some(holder),
                self.symbols.signature(id).result.clone(),
            ));
        }
        let (owner, ty) = match found {
            Some(id) if self.is_outside_property(&holder.ty, id) => (
                self.symbols.definition(self.symbols.owner(id)).name.clone(),
                self.symbols.signature(id).result.clone(),
            ),
            None if !self.binder.is_complete(&holder.ty) => {
                (self.binder.simple_name(&holder.ty).into(), Ty::Unknown)
            }
            _ => return None,
        };
        if is_last {
            return Some(self.outside_measure(holder, name, ty));
        }
        let call = OutsideCall {
            owner: &owner,
            name,
            access: Access::Get,
            effect: None,
            result: ty,
        };
        Some(Target::Value(self.call_outside(
            call,
            Some(holder),
            Vec::new(),
        )))
    }

    /// A contract may name a member that the caller cannot see.
    fn any_member(&self, ty: &Ty, name: &str) -> Option<MemberId> {
        let types = std::iter::once(ty.clone()).chain(self.symbols.supertypes(ty));
        let mut members = types.filter_map(|ty| {
            self.symbols
                .members_named(self.symbols.definition_of(&ty)?, name)
                .first()
        });
        members.next().copied()
    }

    /// The member itself if it has a cell, or else the field that its getter returns.
    fn cell_behind(&self, holder: &Ty, id: MemberId) -> Option<MemberId> {
        if self.binder.has_cell(id) {
            return Some(id).filter(|&id| !self.symbols.member(id).is(Modifiers::STATIC));
        }
        let code = self.binder.code_text(id, Part::Getter)?;
        let returned = code
            .split_once("return ")
            .map_or(code, |(_, returned)| returned);
        let field = returned
            .trim_end_matches(|c: char| c.is_whitespace() || ";}".contains(c))
            .trim_start()
            .trim_start_matches("this.");
        self.any_member(holder, field)
            .filter(|&field| self.binder.has_cell(field))
    }

    fn is_outside_property(&self, holder: &Ty, id: MemberId) -> bool {
        let class = self.symbols.definition_of(holder);
        self.symbols.member(id).code(Part::Getter).is_none()
            && class.is_some_and(|class| matches!(self.dispatch(id, class), Dispatch::Outside))
    }
}
