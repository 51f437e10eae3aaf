//! Gives an effect to a member that has neither a body nor a model, from its name alone.
//!
//! A name can make a value stable, or input, or a reason to skip. It is never evidence of progress.

use prg_schema::facts::Effect;

/// A use of a member that the facts do not describe.
#[derive(Clone, Copy, Debug)]
pub struct OutsideMember<'a> {
    /// The receiver's type without namespace or type arguments. Where that is not known, the last
    /// identifier of the receiver as written, or nothing.
    pub owner: &'a str,
    pub name: &'a str,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A read of a property, field or indexer.
    Get,
    /// A write of one, or a change to an event.
    Set,
    Invoke,
    Construct,
}

/// A list of words, separated by white space.
#[derive(Clone, Copy)]
struct Words(&'static str);

/// Types whose members report the world outside the process, another thread, a clock or chance.
const UNSTABLE_OWNERS: Words = Words(
    "Stopwatch TimeProvider Random RandomNumberGenerator RNGCryptoServiceProvider GC WeakReference
     File Directory FileInfo DirectoryInfo FileSystemInfo DriveInfo Registry RegistryKey Clipboard
     Process Debugger Console ServiceController Socket TcpClient TcpListener UdpClient NetworkStream
     SerialPort WebSocket ClientWebSocket Thread Task ValueTask IAsyncResult BackgroundWorker
     ConcurrentQueue ConcurrentStack ConcurrentBag ConcurrentDictionary BlockingCollection
     ChannelReader ChannelWriter SemaphoreSlim CountdownEvent ManualResetEventSlim Interlocked
     CancellationTokenSource DbConnection IDbConnection SqlConnection",
);

/// Words that, anywhere in a member's name, mark its value as moving by itself.
const UNSTABLE_WORDS: Words = Words(
    "Now Today Elapsed Tick Timestamp Clock Random Rand NewGuid Exists Connected Disconnected
     Available Alive Busy Running Exited Completed Cancellation Cancelled Canceled Pending Ready
     Expired TimedOut Disposed Stopped Locked Signaled",
);

/// Verbs that let other threads, or time, move on.
const WAIT_VERBS: Words =
    Words("Sleep Delay Wait Yield SpinOnce SpinWait SpinUntil DoEvents WhenAny WhenAll");
const WAIT_OWNERS: Words = Words("Monitor");

const QUERY_VERBS: Words = Words(
    "Is Are Can Has Should Contains Equals StartsWith EndsWith Matches Supports Needs Compare",
);

const INPUT_VERBS: Words =
    Words("Read Parse Decode Receive Deserialize TryRead TryParse TryDecode");

/// Members that only describe their receiver.
const DESCRIBING_NAMES: Words = Words("ToString GetHashCode GetType");

/// Types whose members compute a value from values, unless the verb is one of `FILLING_VERBS`.
/// Their tests are not queries: a witness could give them answers that contradict each other.
const VALUE_OWNERS: Words = Words(
    "String string Char char Math MathF Convert BitConverter Path Guid Decimal decimal Double double
     DateTime DateTimeOffset TimeSpan BigInteger Enum",
);
const FILLING_VERBS: Words = Words("Try Copy Create DivRem Deconstruct ToBase64CharArray");

/// Types that take text and give nothing back to the program.
const LOG_OWNERS: Words =
    Words("Console Debug Trace TraceSource EventLog Contract ILogger ILog Logger Log");
const LOG_VERBS: Words =
    Words("Write Print Log Trace Debug Info Information Warn Warning Error Fatal Verbose Ensures");

const CHECKING_OWNERS: Words = Words(
    "Assert CollectionAssert StringAssert Should Ensure Guard Check Verify Requires Throw ThrowHelper",
);

const NEVER_RETURNING: &[(&str, &str)] = &[
    ("Environment", "Exit"),
    ("Environment", "FailFast"),
    ("ExceptionDispatchInfo", "Throw"),
];

impl OutsideMember<'_> {
    /// The effect on the receiver and on the arguments that are passed by value.
    pub fn effect(&self) -> Effect {
        match self.access {
            Access::Get if self.is_unstable() => Effect::Unstable,
            Access::Get => Effect::Query,
            Access::Construct if self.owner.ends_with("Exception") => Effect::Pure,
            Access::Construct if VALUE_OWNERS.holds(self.owner) => Effect::Pure,
            Access::Set | Access::Construct => Effect::Call,
            Access::Invoke => self.effect_of_invocation(),
        }
    }

    /// Whether no witness may go past the call. Where this rests on a `Throw` in the name alone,
    /// the call may still return, so a proof of progress must not rely on it.
    pub fn may_never_return(&self) -> bool {
        let is_throw_helper = starts_with_word(self.name, "Throw") && !has_word(self.name, "If");
        self.never_returns() || (self.access == Access::Invoke && is_throw_helper)
    }

    /// Whether it throws on purpose, so that no cycle may count on its return.
    pub fn is_check(&self) -> bool {
        self.access == Access::Invoke
            && (CHECKING_OWNERS.holds(self.owner) || self.name == "Assert")
    }

    /// Whether control is known to go no further.
    pub fn never_returns(&self) -> bool {
        self.access == Access::Invoke && NEVER_RETURNING.contains(&(self.owner, self.name))
    }

    fn effect_of_invocation(&self) -> Effect {
        let Self { owner, name, .. } = *self;
        let waits_for_a_person = owner == "Console" && INPUT_VERBS.begins(name);
        if WAIT_VERBS.begins(name) || WAIT_OWNERS.holds(owner) || waits_for_a_person {
            Effect::Wait
        } else if self.is_check() {
            Effect::Call
        } else if QUERY_VERBS.begins(name) && !VALUE_OWNERS.holds(owner) {
            if self.is_unstable() {
                Effect::Unstable
            } else {
                Effect::Query
            }
        } else if INPUT_VERBS.begins(name) {
            Effect::Input
        } else if DESCRIBING_NAMES.holds(name)
            || (VALUE_OWNERS.holds(owner) && !FILLING_VERBS.begins(name))
            || (LOG_OWNERS.holds(owner) && LOG_VERBS.begins(name))
        {
            if self.is_unstable_by_name() {
                Effect::Unstable
            } else {
                Effect::Pure
            }
        } else {
            Effect::Call
        }
    }

    fn is_unstable(&self) -> bool {
        UNSTABLE_OWNERS.holds(self.owner) || self.is_unstable_by_name()
    }

    fn is_unstable_by_name(&self) -> bool {
        UNSTABLE_WORDS.any(|word| has_word(self.name, word))
    }
}

/// Whether a method of this name and owner reads, decodes or parses what it gives.
pub fn gives_input(owner: &str, name: &str) -> bool {
    INPUT_VERBS.begins(name) || owner.ends_with("BitConverter")
}

impl Words {
    fn any(self, test: impl FnMut(&str) -> bool) -> bool {
        self.0.split_ascii_whitespace().any(test)
    }

    fn holds(self, name: &str) -> bool {
        self.any(|word| word == name)
    }

    fn begins(self, name: &str) -> bool {
        self.any(|word| starts_with_word(name, word))
    }
}

/// Whether a PascalCase name begins with a whole word: `IsOpen` begins with `Is`, `Issue` does not.
fn starts_with_word(name: &str, word: &str) -> bool {
    name.strip_prefix(word)
        .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

fn has_word(name: &str, word: &str) -> bool {
    name.char_indices()
        .any(|(start, _)| starts_with_word(&name[start..], word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn member(access: Access, path: &str) -> OutsideMember<'_> {
        let (owner, name) = path.split_once('.').unwrap();
        OutsideMember {
            owner,
            name,
            access,
        }
    }

    #[test]
    fn effects_follow_whole_words() {
        for (access, path, effect) in [
            (Access::Invoke, ".CanExecute", Effect::Query),
            (Access::Invoke, ".Cancel", Effect::Call),
            (Access::Invoke, "Tracker.Issue", Effect::Call),
            (Access::Invoke, "Device.IsReady", Effect::Unstable),
            (Access::Invoke, "Device.ReadSector", Effect::Input),
            (Access::Invoke, "Device.Ready", Effect::Call),
            (Access::Invoke, "Cursor.MoveNext", Effect::Call),
            (Access::Invoke, "Thread.Sleep", Effect::Wait),
            (Access::Invoke, "Monitor.Enter", Effect::Wait),
            (Access::Invoke, "Guid.NewGuid", Effect::Unstable),
            (Access::Invoke, "Random.NextBytes", Effect::Call),
            (Access::Invoke, "String.Format", Effect::Pure),
            (Access::Invoke, "DateTime.Compare", Effect::Pure),
            (Access::Invoke, "Console.ReadLine", Effect::Wait),
            (Access::Invoke, "Assert.IsTrue", Effect::Call),
            (Access::Invoke, "Checksum.Update", Effect::Call),
            (Access::Invoke, "String.CopyTo", Effect::Call),
            (Access::Invoke, "Console.WriteLine", Effect::Pure),
            (Access::Invoke, "ILogger.LogWarning", Effect::Pure),
            (Access::Invoke, "Log.Truncate", Effect::Call),
            (Access::Get, "Node.Parent", Effect::Query),
            (Access::Get, "Ticket.Nowhere", Effect::Query),
            (Access::Get, "DateTime.UtcNow", Effect::Unstable),
            (Access::Get, "FileInfo.Length", Effect::Unstable),
            (Access::Set, "Node.Parent", Effect::Call),
            (Access::Construct, "SqlException.", Effect::Pure),
            (Access::Construct, "Parser.", Effect::Call),
        ] {
            assert_eq!(member(access, path).effect(), effect, "{path}");
        }
    }

    #[test]
    fn only_listed_calls_are_known_not_to_return() {
        for (path, is_suspected, is_known) in [
            ("Environment.Exit", true, true),
            ("Monitor.Exit", false, false),
            ("Errors.ThrowBadHeader", true, false),
            ("Errors.ThrowIfClosed", false, false),
        ] {
            let member = member(Access::Invoke, path);
            assert_eq!(
                (member.may_never_return(), member.never_returns()),
                (is_suspected, is_known),
                "{path}"
            );
        }
    }
}
