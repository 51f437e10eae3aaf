//! No text makes the token pass or the symbol table panic, hang or lose a handle.

use prg_frontend::symbols::CodeId;
use prg_frontend::syntax::normalize;
use quickcheck::Gen;

use crate::{own_members, read};

const SAMPLE: &str = r#"using A = B . C < int > ; using static N . E ; namespace N { enum E { X = 1 , Y }
 delegate void D ( ) ; record R ( int P ) : S ( P ) ; interface I < T > { T M ( ) ; }
 #if X
 partial class K < T > : I < T > where T : struct { int f = 1 , g ; K ( ) : this ( 1 ) { }
 #else
 static class K { extension ( int i ) { int Q => i ; }
 #endif
 [ A ( "a" ) ] public T ? M < U > ( ref U [ ] u , params ( int , T ) v ) { l : do { M ( $"{ f } é" , 'c' ) ; } while ( f ++ < 2 ) ; goto l ; }
 int this [ int i ] { get => this [ i ] ; set { } } public static implicit operator int ( K k ) => @"x" ; } }"#;

/// Asks everything that can be asked about the text.
fn exercise(text: &str) {
    normalize(text);
    let sources = read(text);
    let symbols = &sources.symbols;
    for member in own_members(symbols) {
        let owner = symbols.owner(member);
        symbols.member_handle(member);
        symbols.attributes(member);
        symbols.lookup_member(&symbols.self_type(owner), "M", member);
        symbols.supertypes(&symbols.signature(member).result);
        symbols.implementation(owner, member);
        symbols.extensions("Q", member);
        symbols.mentions(owner, "f");
        for part in symbols.member(member).parts() {
            if let Ok(body) = symbols.parse(CodeId { member, part }) {
                symbols.file(member.file).span(body.root().range());
            }
        }
        assert_eq!(
            symbols.type_by_handle(symbols.type_handle(owner)),
            Some(owner),
            "{text}"
        );
    }
    let offsets: Vec<_> = sources
        .sites
        .iter()
        .flat_map(|sites| &sites.loops)
        .map(|site| site.keyword)
        .collect();
    assert!(offsets.is_sorted(), "{text}");
    sources.suppression("PRG001", "a.cs", 7);
}

#[test]
fn mutants_of_a_sample() {
    let words: Vec<_> = SAMPLE.split(' ').collect();
    let places: Vec<_> = (0..words.len()).collect();
    let mut random = Gen::from_size_and_seed(8, 1);
    for _ in 0..1_000 {
        let mut mutant = words.clone();
        for _ in 0..*random.choose(&[1, 2, 4, 30]).unwrap() {
            let word = random.choose(&words).unwrap();
            mutant[*random.choose(&places).unwrap()] = random.choose(&["", word]).unwrap();
        }
        exercise(&mutant.join(" "));
    }
}

#[test]
fn every_prefix_of_a_sample() {
    for (end, _) in SAMPLE.char_indices() {
        exercise(&SAMPLE[..end]);
    }
}

#[test]
fn long_runs_of_one_piece() {
    for (before, piece, after) in [
        ("", "namespace A {", ""),
        ("namespace ", "A.", "A { class C { T f; } }"),
        ("", "class A {", ""),
        ("", "#if A\n", ""),
        ("#if ", "(!", ""),
        ("class C { ", "A<", " f; }"),
        ("class C { int", "[]", " f; }"),
        ("class C { ", "public ", "}"),
        ("class C { ", "int { } ", "}"),
        ("class C { ", "int a, ", "}"),
        ("class C { ", "void M() => { } ", "}"),
        ("class C { void M() { ", "do ", "} }"),
        ("class C { void M() { ", "f < ", "} }"),
        ("class C { void M() { ", "M(", "} }"),
        ("class C { void M() { ", "$\"{", "} }"),
        ("class C { void M() { ", "a: goto a; ", "} }"),
    ] {
        exercise(&format!("{before}{}{after}", piece.repeat(20_000)));
    }
}
