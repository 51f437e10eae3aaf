// Compiles a folder as one program, and prints its loops and the first-party calls in them.
// The fields of a line are separated by tabs:
//   loop, path:line
//   call, path:line:column of its end, the method's name, path:line:column of each method it can run
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;
using Microsoft.CodeAnalysis.Text;

var (root, references) = (args[0], args[1]);
var options = new CSharpParseOptions(LanguageVersion.Preview);
var trees = Directory.GetFiles(root, "*.cs", SearchOption.AllDirectories)
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, Path.GetRelativePath(root, path)))
    .ToList();
var libraries = Directory.GetFiles(references, "*.dll").Select(path => MetadataReference.CreateFromFile(path));
var settings = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true);
var compilation = CSharpCompilation.Create("listing", trees, libraries, settings);

// Each virtual or interface method, with those that directly override or implement it.
var types = compilation.GetSymbolsWithName(_ => true, SymbolFilter.Type).OfType<INamedTypeSymbol>().ToList();
var overrides = types.SelectMany(type => type.GetMembers().OfType<IMethodSymbol>())
    .Select(method => (Slot: (ISymbol)method.OverriddenMethod, Filler: (ISymbol)method));
var implementations = types.SelectMany(type => type.AllInterfaces.SelectMany(face => face.GetMembers())
    .Select(slot => (Slot: slot, Filler: type.FindImplementationForInterfaceMember(slot))));
var fillers = overrides.Concat(implementations)
    .Where(pair => pair.Slot != null && pair.Filler != null && !SymbolEqualityComparer.Default.Equals(pair.Slot, pair.Filler))
    .ToLookup(pair => pair.Slot.OriginalDefinition, pair => pair.Filler.OriginalDefinition, SymbolEqualityComparer.Default);

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        var span = tree.GetLineSpan(node.Span);
        if (IsLoop(node))
            Console.WriteLine($"loop\t{span.Path}:{span.StartLinePosition.Line + 1}");
        if (node is not InvocationExpressionSyntax || !IsInLoop(node) || model.GetOperation(node) is not IInvocationOperation call)
            continue;
        var method = call.TargetMethod.OriginalDefinition;
        method = method.PartialImplementationPart ?? method;
        if (!IsFirstParty(method))
            continue;
        var places = (call.IsVirtual ? Family(method) : [method]).SelectMany(target => target.Locations)
            .Where(location => location.IsInSource)
            .Select(location => Place(location.SourceTree.FilePath, location.GetLineSpan().StartLinePosition));
        Console.WriteLine($"call\t{Place(span.Path, span.EndLinePosition)}\t{method.Name}\t{string.Join('\t', places.Distinct())}");
    }
}

IEnumerable<ISymbol> Family(ISymbol slot) => fillers[slot].SelectMany(Family).Prepend(slot);

static string Place(string path, LinePosition at) => $"{path}:{at.Line + 1}:{at.Character + 1}";

static bool IsLoop(SyntaxNode node) => node is WhileStatementSyntax or DoStatementSyntax or ForStatementSyntax;

// A loop does not run the code of a lambda or query that merely stands in it.
static bool IsInLoop(SyntaxNode node) => node.Ancestors()
    .TakeWhile(outer => outer is not (AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax or QueryExpressionSyntax))
    .Any(IsLoop);

// A delegate's target is not known, an extern method has no code, and a conditional call is not compiled.
static bool IsFirstParty(IMethodSymbol method) =>
    method is { MethodKind: not MethodKind.DelegateInvoke, IsExtern: false, IsConditional: false, IsImplicitlyDeclared: false }
    && method.Locations.Any(location => location.IsInSource);
