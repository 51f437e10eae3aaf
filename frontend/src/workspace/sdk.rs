//! What the .NET SDK gives a project that its file does not say.

/// The namespaces of `<ImplicitUsings>`.
pub(crate) const IMPLICIT_USINGS: [&str; 7] = [
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Threading",
    "System.Threading.Tasks",
];

const FRAMEWORK_VERSIONS: [&str; 14] = [
    "20", "30", "35", "40", "45", "451", "452", "46", "461", "462", "47", "471", "472", "48",
];
const STANDARD_VERSIONS: [&str; 9] = [
    "1_0", "1_1", "1_2", "1_3", "1_4", "1_5", "1_6", "2_0", "2_1",
];
const CORE_VERSIONS: [&str; 7] = ["1_0", "1_1", "2_0", "2_1", "2_2", "3_0", "3_1"];

/// The `#if` symbols of a target framework, such as `net8.0-windows` or `netstandard2.0`.
pub(super) fn framework_symbols(framework: &str) -> Vec<String> {
    let framework = framework.trim().to_ascii_uppercase().replace('.', "_");
    let (moniker, platform) = framework.split_once('-').unwrap_or((&framework, ""));
    let prefix = moniker.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let version = &moniker[prefix.len()..];
    let up_to = |prefix: &str, versions: &[&str], last: &str| -> Vec<String> {
        let earlier = versions.iter().filter(|&&version| version <= last);
        earlier
            .map(|version| format!("{prefix}{version}_OR_GREATER"))
            .collect()
    };
    let major = version
        .split_once('_')
        .and_then(|(major, _)| major.parse::<u8>().ok());
    let (family, mut symbols) = match (prefix, major) {
        ("NETSTANDARD", _) => (prefix, up_to(prefix, &STANDARD_VERSIONS, version)),
        ("NETCOREAPP", _) => (prefix, up_to(prefix, &CORE_VERSIONS, version)),
        ("NET", Some(major @ 5..)) => {
            let mut symbols = up_to("NETCOREAPP", &CORE_VERSIONS, "5");
            symbols.extend((5..=major).map(|major| format!("NET{major}_0_OR_GREATER")));
            symbols.push(prefix.to_owned());
            ("NETCOREAPP", symbols)
        }
        ("NET", _) => ("NETFRAMEWORK", up_to(prefix, &FRAMEWORK_VERSIONS, version)),
        _ => return Vec::new(),
    };
    let platform = platform.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    let own = [family, moniker, platform]
        .into_iter()
        .filter(|symbol| !symbol.is_empty());
    symbols.extend(own.map(str::to_owned));
    symbols.push(format!("{moniker}_OR_GREATER"));
    symbols
}
