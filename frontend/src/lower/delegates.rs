//! Lowers the invocation of a delegate, which may do anything, and of a local function.

use prg_schema::facts::{Effect, Op};
use prg_schema::source::MarkKind;

use super::Lowerer;
use super::arguments::Passed;
use super::graph::Wording;
use super::invocations::Usage;
use super::outside::OutsideCall;
use super::places::Target;
use super::scopes::{FunctionId, LocalCall};
use super::values::Value;
use crate::ast::Argument;
use crate::bind::{Candidate, Resolution};
use crate::catalogue::conventions::Access;
use crate::symbols::Ty;

impl<'a> Lowerer<'a> {
    pub(super) fn invoke_delegate(
        &mut self,
        delegate: &Value,
        name: &str,
        mut arguments: Vec<Passed<'a>>,
    ) -> Target<'a> {
        let ty = &delegate.ty;
        let members = self.lookup_member(ty, "Invoke");
        let result = match self.resolve(&members, &arguments, &[]) {
            Resolution::Bound(binding) => {
                arguments = self.typed_arguments(arguments, &binding);
                self.member_type(&members[binding.candidate])
            }
            _ => match (self.binder.library_name(ty), ty.arguments().last()) {
                (Some("Func"), Some(result)) => result.clone(),
                (Some("Action"), _) => Ty::Void,
                _ => Ty::Unknown,
            },
        };
        let call = OutsideCall {
            owner: "",
            name,
            access: Access::Invoke,
            effect: Some(Effect::Anything),
            result,
        };
        Target::Value(self.call_outside(call, None, arguments))
    }

    pub(super) fn call_local(
        &mut self,
        function: FunctionId,
        arguments: &'a [Argument<'a>],
        usage: Usage<'_>,
    ) -> Target<'a> {
        let (syntax, signature) = (
            self.scopes.functions[function].syntax,
            self.scopes.functions[function].signature.clone(),
        );
        let arguments = self.arguments(arguments);
        let resolution = self.binder.resolve(
            &[Candidate {
                found: None,
                signature: &signature,
            }],
            &self.shapes(&arguments),
            &[],
        );
        let runs_now =
            !syntax.is_iterator && self.runs_now(&signature.result, syntax.is_async, usage);
        let (Resolution::Bound(binding), true) = (resolution, runs_now) else {
            let (name, result) = (syntax.name.unwrap_or_default(), signature.result.clone());
            let call = OutsideCall {
                owner: "",
                name,
                access: Access::Invoke,
                effect: Some(Effect::Anything),
                result,
            };
            return Target::Value(self.call_outside(call, None, arguments));
        };
        let values = self.bound_arguments(&signature, None, &binding, arguments);
        let operands = self
            .this
            .clone()
            .iter()
            .chain(&values)
            .map(|value| self.operand(value))
            .collect();
        let (before, block) = (self.graph.current, self.graph.split());
        self.local_calls.push(LocalCall {
            function,
            before,
            block,
        });
        if let Some(range) = usage.range {
            self.graph
                .mark(MarkKind::Call, range, Wording::Other(syntax.name_range));
        }
        let handle = self.function_handle(function);
        self.call_result(
            &signature.result,
            signature.result.clone(),
            syntax.returns_address(),
            |result| Op::Call(result, handle, operands),
        )
    }
}
