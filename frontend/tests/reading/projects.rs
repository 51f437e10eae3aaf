//! What project and solution files decide.

use prg_frontend::Sources;

use crate::{paths, problems, read_inputs, type_of};

fn sdk(content: &str) -> String {
    format!("<Project Sdk=\"Microsoft.NET.Sdk\">{content}</Project>")
}

fn items(content: &str) -> String {
    sdk(&format!("<ItemGroup>{content}</ItemGroup>"))
}

fn two_libraries(inputs: &[&str]) -> Sources {
    let twin = "namespace Lib { public class T { } }";
    let solution = "\u{FEFF}\r\nMicrosoft Visual Studio Solution File, Format Version 12.00\r\n\
        Project(\"{1}\") = \"App\", \"App\\App.csproj\", \"{2}\"\r\nEndProject\r\n\
        Project(\"{3}\") = \"Docs\", \"Docs\", \"{4}\"\r\nEndProject\r\n";
    let files = [
        (
            "App/App.csproj",
            &*items(r#"<ProjectReference Include="..\middle\Middle.csproj" />"#),
        ),
        ("App/a.cs", "class C { Lib.T f; }"),
        (
            "Middle/Middle.csproj",
            &items(r#"<ProjectReference Include="../Two/Two.Lib.csproj" />"#),
        ),
        ("One/One.csproj", &sdk("")),
        ("One/t.cs", twin),
        ("Two/Two.Lib.csproj", &sdk("")),
        ("Two/t.cs", twin),
        ("All.sln", solution),
        (
            "All.slnx",
            r#"<Solution><Folder Name="/src/"><Project Path="App/App.csproj" /></Folder></Solution>"#,
        ),
    ];
    read_inputs(&files, inputs)
}

#[test]
fn references_tell_two_types_of_one_name_apart() {
    assert_eq!(type_of(&two_libraries(&["."]), "f"), "Lib.T@Two_Lib");
}

#[test]
fn a_project_or_solution_brings_what_it_refers_to() {
    for input in ["App/App.csproj", "All.sln", "All.slnx"] {
        let sources = two_libraries(&[input]);
        assert_eq!(paths(&sources), ["App/a.cs", "Two/t.cs"], "{input}");
        assert_eq!(problems(&sources), [""; 0], "{input}");
    }
}

#[test]
fn implicit_usings_outlast_a_letter_case_and_a_missing_import() {
    let props =
        "<Project><PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>";
    let (modelled, unresolved) = ("System.Collections.Generic.Queue`1<int>", "Queue<int>");
    for (file, import, expected) in [
        ("Directory.build.props", "", modelled),
        (
            "other.props",
            r#"<Import Project="..\absent\x.props" />"#,
            modelled,
        ),
        ("other.props", "", unresolved),
    ] {
        let source = "using Packaged; class C { Queue<int> f; }";
        let files = [
            (file, props),
            ("A/A.csproj", &sdk(import)),
            ("A/a.cs", source),
        ];
        assert_eq!(
            type_of(&read_inputs(&files, &["."]), "f"),
            expected,
            "{file} {import}"
        );
    }
}

#[test]
fn an_unreferenced_project_shadows_nothing() {
    let files = [
        (
            "A/A.csproj",
            &*sdk("<PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>"),
        ),
        (
            "A/a.cs",
            "using Packaged; namespace N { partial class C { Queue<int> f; Thing g; Plain h; } }",
        ),
        ("B/B.csproj", &sdk("")),
        (
            "B/b.cs",
            "namespace N { public class Queue<T> { } partial class C { class Plain { } } } namespace Packaged { public class Thing { } }",
        ),
    ];
    let sources = read_inputs(&files, &["."]);
    let types = ["f", "g", "h"].map(|field| type_of(&sources, field));
    assert_eq!(
        types,
        [
            "System.Collections.Generic.Queue`1<int>",
            "Packaged.Thing",
            "Plain"
        ]
    );
}

#[test]
fn compile_items_choose_the_files() {
    let old = r#"<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003"><ItemGroup>
        <Compile Include="Sub\B.cs;..\Shared\*.cs" Exclude="..\Shared\no.cs" /><Compile Include="gone.cs" /></ItemGroup></Project>"#;
    let files = [
        ("P/Old.csproj", old),
        (
            "P/New.csproj",
            &items(r#"<Compile Remove="sub\**" /><Compile Include="..\Shared\yes.cs" />"#),
        ),
        ("P/a.cs", ""),
        ("P/sub/b.cs", ""),
        ("Shared/no.cs", ""),
        ("Shared/yes.cs", ""),
    ];
    assert_eq!(
        paths(&read_inputs(&files, &["P/New.csproj"])),
        ["P/a.cs", "Shared/yes.cs"]
    );
    let sources = read_inputs(&files, &["P/Old.csproj"]);
    assert_eq!(paths(&sources), ["P/sub/b.cs", "Shared/yes.cs"]);
    assert_eq!(problems(&sources), ["P/Old.csproj:0 Missing"]);
    assert_eq!(sources.left_out[0].n_files, 2);
}

#[test]
fn properties_define_symbols() {
    let props =
        "<Project><PropertyGroup><DefineConstants>$(DefineConstants);SHARED</DefineConstants>
        <CheckForOverflowUnderflow>true</CheckForOverflowUnderflow></PropertyGroup></Project>";
    let project = sdk(
        r#"<PropertyGroup><TargetFrameworks>net8.0;net48</TargetFrameworks></PropertyGroup>
        <PropertyGroup Condition=" '$(Configuration)|$(Platform)' == 'Release|AnyCPU' "><DefineConstants>FAST</DefineConstants></PropertyGroup>
        <PropertyGroup Condition="'$(TargetFramework)' != 'net48' And !Exists('none')"><DefineConstants>$(DefineConstants);SPAN</DefineConstants></PropertyGroup>
        <Choose><When Condition="false" /><Otherwise><PropertyGroup><DefineConstants>$(DefineConstants),LAST</DefineConstants></PropertyGroup></Otherwise></Choose>"#,
    );
    for (condition, holds) in [
        ("SHARED && SPAN && LAST && DEBUG && TRACE", true),
        (
            "NET && NET8_0 && NET6_0_OR_GREATER && NETCOREAPP3_1_OR_GREATER",
            true,
        ),
        ("FAST || NET9_0_OR_GREATER || NETFRAMEWORK", false),
    ] {
        let code = format!("#if {condition}\nfor (;;) ;\n#endif");
        let sources = read_inputs(
            &[
                ("Directory.Build.props", props),
                ("P/P.csproj", &project),
                ("P/a.cs", &code),
            ],
            &["P"],
        );
        assert_eq!(sources.sites[0].loops[0].is_active, holds, "{condition}");
        assert!(sources.symbols.file(sources.sites[0].file).is_checked);
    }
}

#[test]
fn using_items_are_global_usings() {
    let project = items(r#"<Using Include="A" /><Using Include="A.T" Alias="U" />"#);
    let sources = read_inputs(
        &[
            ("P.csproj", &project),
            ("a.cs", "namespace A { class T { } } class C { (T, U) f; }"),
        ],
        &["."],
    );
    assert_eq!(type_of(&sources, "f"), "(A.T,A.T)");
}

#[test]
fn a_malformed_project_fails_the_run_only_if_it_was_named() {
    let files = [
        ("P.csproj", "<Project>\n<Open></Project>"),
        ("a.cs", ""),
        ("S.sln", "text"),
    ];
    assert_eq!(
        problems(&read_inputs(&files, &["P.csproj"])),
        ["P.csproj:2 BadProject"]
    );
    assert_eq!(
        problems(&read_inputs(&files, &["S.sln"])),
        ["S.sln:0 BadProject"]
    );
    let sources = read_inputs(&files, &["."]);
    assert_eq!(problems(&sources), ["P.csproj:2 IgnoredProject"]);
    assert_eq!(paths(&sources), ["a.cs"]);
}

#[test]
fn part_of_a_project_is_read_with_its_settings() {
    let project = sdk("<PropertyGroup><DefineConstants>ON</DefineConstants></PropertyGroup>");
    let code = "using Other;\n#if ON\nclass C { Stream f; }\n#endif";
    let files = [
        ("P/P.csproj", &*project),
        ("P/usings.cs", "global using System.IO;"),
        ("P/Sub/a.cs", code),
    ];
    for input in ["P/Sub", "P/Sub/a.cs"] {
        let sources = read_inputs(&files, &[input]);
        assert_eq!(paths(&sources), ["P/Sub/a.cs"]);
        assert_eq!(type_of(&sources, "f"), "System.IO.Stream");
    }
}
