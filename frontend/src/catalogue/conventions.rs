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

/// Types whose members report the world outside the process, a clock or chance.
const UNSTABLE_OWNERS: &[&str] = &[
    "Stopwatch",
    "Random",
    "RandomNumberGenerator",
    "RNGCryptoServiceProvider",
    "Environment",
    "GC",
    "File",
    "Directory",
    "FileInfo",
    "DirectoryInfo",
    "FileSystemInfo",
    "DriveInfo",
    "Registry",
    "RegistryKey",
    "Process",
    "Thread",
    "Task",
    "ValueTask",
    "IAsyncResult",
    "Debugger",
    "Console",
    "Socket",
    "TcpClient",
    "TcpListener",
    "UdpClient",
    "NetworkStream",
    "SerialPort",
    "WebSocket",
    "ClientWebSocket",
    "ServiceController",
    "BackgroundWorker",
    "WeakReference",
    "TimeProvider",
    "ConcurrentQueue",
    "ConcurrentStack",
    "ConcurrentBag",
    "ConcurrentDictionary",
    "BlockingCollection",
    "ChannelReader",
    "ChannelWriter",
    "SemaphoreSlim",
    "CountdownEvent",
    "ManualResetEventSlim",
    "CancellationToken",
    "CancellationTokenSource",
    "Clipboard",
];

/// Words that, anywhere in a member's name, mark its value as moving by itself.
const UNSTABLE_WORDS: &[&str] = &[
    "Now",
    "Today",
    "Elapsed",
    "Tick",
    "Timestamp",
    "Clock",
    "Random",
    "Rand",
    "NewGuid",
    "Exists",
    "Connected",
    "Disconnected",
    "Available",
    "Alive",
    "Busy",
    "Running",
    "Exited",
    "Completed",
    "Cancellation",
    "Cancelled",
    "Canceled",
    "Pending",
    "Ready",
    "Expired",
    "TimedOut",
    "Disposed",
    "Stopped",
    "Locked",
    "Signaled",
];

/// Verbs that let other threads, or time, move on.
const WAIT_VERBS: &[&str] = &[
    "Sleep",
    "Delay",
    "Wait",
    "Yield",
    "Spin",
    "DoEvents",
    "Poll",
    "Pump",
    "ShowDialog",
    "Accept",
    "WhenAny",
    "WhenAll",
];

const QUERY_VERBS: &[&str] = &[
    "Is",
    "Are",
    "Can",
    "Has",
    "Should",
    "Contains",
    "Equals",
    "StartsWith",
    "EndsWith",
    "Matches",
    "Supports",
    "Needs",
    "Compare",
];

const INPUT_VERBS: &[&str] = &[
    "Read",
    "Parse",
    "Decode",
    "Receive",
    "Deserialize",
    "TryRead",
    "TryParse",
    "TryDecode",
];

/// Members that only format or describe what they are given.
const PURE_NAMES: &[&str] = &["ToString", "GetHashCode", "GetType"];

/// Types that take text and give nothing back to the program.
const LOG_OWNERS: &[&str] = &[
    "ILogger",
    "ILog",
    "Logger",
    "Log",
    "TraceSource",
    "EventLog",
];

const NEVER_RETURNING: &[(&str, &str)] = &[
    ("Environment", "Exit"),
    ("Environment", "FailFast"),
    ("ExceptionDispatchInfo", "Throw"),
    ("Assert", "Fail"),
];

impl OutsideMember<'_> {
    pub fn effect(&self) -> Effect {
        let is_unstable = UNSTABLE_OWNERS.contains(&self.owner)
            || UNSTABLE_WORDS.iter().any(|word| has_word(self.name, word));
        let starts_with =
            |verbs: &[&str]| verbs.iter().any(|verb| starts_with_word(self.name, verb));
        match self.access {
            Access::Get if is_unstable => Effect::Unstable,
            Access::Get => Effect::Query,
            Access::Construct if self.owner.ends_with("Exception") => Effect::Pure,
            Access::Set | Access::Construct => Effect::Call,
            Access::Invoke if starts_with(WAIT_VERBS) => Effect::Wait,
            Access::Invoke if starts_with(QUERY_VERBS) && is_unstable => Effect::Unstable,
            Access::Invoke if starts_with(QUERY_VERBS) => Effect::Query,
            Access::Invoke if starts_with(INPUT_VERBS) => Effect::Input,
            Access::Invoke if PURE_NAMES.contains(&self.name) => Effect::Pure,
            Access::Invoke if LOG_OWNERS.contains(&self.owner) => Effect::Pure,
            Access::Invoke => Effect::Call,
        }
    }

    /// Whether no witness may go past the call. Where this rests on a `Throw` in the name alone,
    /// the call may still return, so a proof of progress must not rely on it.
    pub fn may_never_return(&self) -> bool {
        let is_throw_helper = starts_with_word(self.name, "Throw") && !has_word(self.name, "If");
        self.never_returns() || (self.access == Access::Invoke && is_throw_helper)
    }

    /// Whether control is known to go no further.
    pub fn never_returns(&self) -> bool {
        self.access == Access::Invoke && NEVER_RETURNING.contains(&(self.owner, self.name))
    }
}

/// Whether a PascalCase name begins with a whole word: `IsOpen` begins with `Is`, `Issue` does not.
fn starts_with_word(name: &str, word: &str) -> bool {
    name.strip_prefix(word)
        .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

fn has_word(name: &str, word: &str) -> bool {
    name.match_indices(word)
        .any(|(start, _)| starts_with_word(&name[start..], word))
}
