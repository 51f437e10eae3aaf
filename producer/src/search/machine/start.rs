//! How a path begins.

use super::heap::{Key, Kind, Value};
use super::open::Source;
use super::trace::{CONSTANT, Datum};
use super::{Machine, Start, Step, Stop};
use crate::search::library::MethodId;
use crate::search::route::Goal;

impl Machine<'_> {
    pub(super) fn enter_first_frame(&mut self) -> Step<()> {
        match self.start {
            Start::Head => {
                self.push_frame(self.head_method, None, Goal::BackEdge);
                self.enter_block(self.cycle.ok_or(Stop::DEAD_END)?.head)
            }
            Start::Entry(method) => {
                self.enter_with_any_arguments(method, None, self.first_goal(method))
            }
            Start::Constructor(method) => self.enter_with_any_arguments(method, None, Goal::Return),
        }
    }

    /// Lets any other code run, which may change all but lengths, strings and the fields that only
    /// constructors set, and then calls the head's method.
    pub(super) fn leave_constructor(&mut self) -> Step<()> {
        self.path.frames.clear();
        for id in 0..self.path.objects.len() {
            if matches!(self.path.objects[id].kind, Kind::Frame(_)) || self.is_immutable(id as u32)
            {
                continue;
            }
            let object = &mut self.path.objects[id];
            object.cells.retain(|(key, _)| match *key {
                Key::Field(field) => self.library.constructors_of(field).is_some(),
                key => key == Key::Length,
            });
            object.is_loosened = true;
        }
        let receiver = self.path.arguments.first().copied();
        self.enter_with_any_arguments(
            self.head_method,
            receiver,
            self.first_goal(self.head_method),
        )
    }

    fn first_goal(&self, method: MethodId) -> Goal {
        if method == self.head_method && self.cycle.is_some() {
            Goal::Head
        } else {
            Goal::Descend
        }
    }

    fn enter_with_any_arguments(
        &mut self,
        method: MethodId,
        receiver: Option<Value>,
        goal: Goal,
    ) -> Step<()> {
        let unit = self.library.unit(method);
        let mut arguments = Vec::from_iter(receiver);
        while arguments.len() < unit.method.n_parameters as usize {
            let is_input =
                method == self.head_method && self.input_parameters.contains(&arguments.len());
            let argument = self.new_open(
                if is_input {
                    Source::Input
                } else {
                    Source::Argument
                },
                None,
            );
            if let (Value::Open(id), true) =
                (argument, arguments.is_empty() && unit.hints.has_receiver)
            {
                self.path.opens[id as usize].is_not_null = true;
            }
            arguments.push(argument);
        }
        let data: Vec<Datum> = arguments
            .iter()
            .map(|&value| Datum {
                value,
                def: CONSTANT,
            })
            .collect();
        self.path.arguments = arguments;
        self.enter_method(method, &data, None, goal)?;
        self.exclude_overriders(method);
        Ok(())
    }

    /// An object whose class overrides the method would not be running it.
    fn exclude_overriders(&mut self, method: MethodId) {
        let (program, unit) = (self.library.program, self.library.unit(method));
        let receiver = self
            .path
            .arguments
            .first()
            .filter(|_| unit.hints.has_receiver);
        if let Some(Value::Ref(receiver)) = receiver.map(|&it| self.resolve(it))
            && let Kind::Witness { excluded, .. } = &mut self.path.objects[receiver as usize].kind
        {
            let overriders = self.overriders.entry(method).or_insert_with(|| {
                let names = program.overriders(&unit.method.name);
                names
                    .iter()
                    .filter_map(|name| Some(&*program.class(name)?.name))
                    .collect()
            });
            excluded.extend(&*overriders);
        }
    }
}
