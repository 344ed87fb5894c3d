"""Check the names in the current directory's program against the source of the SDKs in sdks/."""

import ast
import pathlib
import re
import sys

problems: list[str] = []
classes: dict[str, dict[str, ast.ClassDef]] = {}
for source in pathlib.Path("sdks").glob("*/pulumi_*/*.py"):
    for node in ast.walk(ast.parse(source.read_text())):
        if isinstance(node, ast.ClassDef):
            classes.setdefault(source.parent.name, {})[node.name] = node


def list_parameters(declared: ast.ClassDef) -> dict[str, ast.expr]:
    first = next(n for n in declared.body if getattr(n, "name", "") == "__init__")
    return {a.arg: a.annotation for a in first.args.args + first.args.kwonlyargs}


def check_keys(value: ast.expr, annotation: ast.expr, sdk: dict[str, ast.ClassDef]) -> None:
    """Check the keys of the literal value against the TypedDict that annotation specifies, if any."""
    names = re.findall(r"\w+ArgsDict", ast.unparse(annotation))
    names = names or [name + "Dict" for name in re.findall(r"\w+Args\b", ast.unparse(annotation))]
    if isinstance(value, ast.List):
        for element in value.elts:
            check_keys(element, annotation, sdk)
    elif isinstance(value, ast.Dict) and names:
        members = {n.target.id: n.annotation for n in sdk[names[0]].body if isinstance(n, ast.AnnAssign)}
        for key, member in zip(value.keys, value.values):
            if key.value in members:
                check_keys(member, members[key.value], sdk)
            else:
                problems.append(f"{names[0]} has no key {key.value}")


resources = 0
for path in [*pathlib.Path().glob("*.py"), *pathlib.Path().glob("components/*.py")]:
    compile(path.read_text(), path, "exec")
    tree = ast.parse(path.read_text())
    sdks = {a.asname: classes[a.name] for n in tree.body if isinstance(n, ast.Import) for a in n.names if a.asname}
    made: dict[ast.Call, ast.ClassDef] = {}
    for call in ast.walk(tree):
        package, _, name = ast.unparse(call.func).partition(".") if isinstance(call, ast.Call) else ("", "", "")
        if package not in sdks:
            continue
        if name not in sdks[package]:
            problems.append(f"{package} has no class {name}")
            continue
        made[call] = sdks[package][name]
        accepted = list_parameters(made[call])
        for argument in call.keywords:
            if argument.arg in accepted:
                check_keys(argument.value, accepted[argument.arg], sdks[package])
            else:
                problems.append(f"{name} has no argument {argument.arg}")
    resources += len(made)
    variables = {ast.unparse(n.targets[0]).split("[")[0]: made[n.value] for n in ast.walk(tree) if isinstance(n, ast.Assign) and n.value in made}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr not in ("id", "items", "values"):
            owner = node.value.value if isinstance(node.value, ast.Subscript) else node.value
            declared = variables.get(ast.unparse(owner))
            if declared and node.attr not in [getattr(n, "name", "") for n in declared.body]:
                problems.append(f"{declared.name} has no output {node.attr}")

if problems or not resources:
    sys.exit("\n".join(problems) or "the program declares no resource")
