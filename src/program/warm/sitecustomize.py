"""Makes CPython wait, and fork for each run, just before it would read its script.

The interpreter is started with the program's own command, and `site` imports this file.
In each fork that import ends, and CPython goes on as usual. So the script's `__main__`,
tracebacks, teardown and exit code are CPython's own work. sandbox/linux/warm.rs is the
other side.

The waiting interpreter must never get past this file, nor run any code of the program's.
Whenever something is amiss it ends, and the program is started cold.
"""

import os
import sys

MODULES_AT_START = set(sys.modules)

# Annotations that name other modules are quoted, since importing `typing` takes long.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Importing one of these prints nothing, starts nothing, and keeps nothing of the process,
# its folder or its streams. `random` seeds itself anew in a fork.
PRELOADABLE = {
    *(
        "__future__",
        "_ast",
        "_frozen_importlib_external",
        "abc",
        "argparse",
        "array",
        "ast",
        "bisect",
        "builtins",
        "cmath",
    ),
    *("collections", "collections.abc", "contextlib", "copy", "csv", "dataclasses"),
    *("datetime", "decimal", "enum", "fractions", "functools", "heapq", "importlib"),
    *("importlib.machinery", "importlib.util", "io", "itertools", "json", "math"),
    *("numbers", "operator", "os", "os.path", "pathlib", "pprint", "random", "re"),
    *("statistics", "string", "struct", "sys", "textwrap", "time", "traceback"),
    *("types", "typing", "unicodedata", "warnings"),
}

# Standard error is the socket to the helper, until a run gets its own.
CHANNEL = 2
LONGEST_MESSAGE = 64 << 10
MOST_DESCRIPTORS = 5
DESCRIPTOR_BYTES = 4

SIGKILL = 9
PR_SET_PDEATHSIG = 1
SYS_LANDLOCK_RESTRICT_SELF = 446


def import_unseen(name: str) -> "Any":
    """Imports a module, and leaves `sys.modules` as it was."""
    module = __import__(name)
    for added in set(sys.modules) - MODULES_AT_START:
        del sys.modules[added]
    return module


class Library:
    """The C library. Importing all of `ctypes` would take as long as a run."""

    def __init__(self) -> None:
        self.ctypes = import_unseen("_ctypes")
        self.handle = self.ctypes.dlopen(None)

    def call(self, name: str, *arguments: int) -> int:
        function = self.ctypes.dlsym(self.handle, name)
        result: int = self.ctypes.call_function(function, arguments)
        if result < 0:
            raise OSError(f"{name} failed")
        return result


class Channel:
    """The socket to the helper."""

    def __init__(self) -> None:
        sockets = import_unseen("_socket")
        self.socket = sockets.socket(
            sockets.AF_UNIX, sockets.SOCK_SEQPACKET, 0, CHANNEL
        )
        self.room = sockets.CMSG_SPACE(MOST_DESCRIPTORS * DESCRIPTOR_BYTES)

    def send_number(self, number: int) -> None:
        os.write(CHANNEL, b"%d" % number)

    def receive(self) -> "tuple[bytes, list[int]]":
        message, [(_, _, descriptors)], _, _ = self.socket.recvmsg(
            LONGEST_MESSAGE, self.room
        )
        return message, list(memoryview(descriptors).cast("i"))


class ShadowGuard:
    """Stops an import that a file of the program's would answer in a cold start."""

    def __init__(self, own_modules: "set[str]") -> None:
        self.own_modules = own_modules

    def find_spec(self, name: str, *_: object) -> None:
        if name in self.own_modules:
            os._exit(1)


def leading_imports(source: str) -> "Iterator[str]":
    """The modules that a script imports before it does anything else."""
    open_quotes = ""
    for line in source.splitlines():
        if not open_quotes and line.startswith(('"""', "'''")):
            open_quotes = line[:3]
            line = line[3:]
        if open_quotes:
            if open_quotes in line:
                open_quotes = ""
            continue
        code = line.partition("#")[0].strip()
        keyword, _, rest = code.partition(" ")
        if keyword == "import":
            yield from (part.strip().partition(" ")[0] for part in rest.split(","))
        elif keyword == "from":
            yield rest.strip().partition(" ")[0]
        elif code:
            return


def preload(script: str, own_modules: "set[str]") -> None:
    """Does the script's first imports. None of its code can see that they were done earlier."""
    with open(script, "rb") as file:
        source = file.read().decode(errors="replace").lstrip("\ufeff")
    for name in leading_imports(source):
        if name not in PRELOADABLE or name.partition(".")[0] in own_modules:
            return
        __import__(name)


def preload_scripts() -> None:
    """A driver has the program's file as an argument."""
    scripts = [os.path.realpath(word) for word in sys.argv if os.path.isfile(word)]
    own_modules = set()
    for folder in map(os.path.dirname, scripts):
        for name in os.listdir(folder):
            if "." not in name or name.endswith((".py", ".pyc", ".so")):
                own_modules.add(name.partition(".")[0])
    guard: Any = ShadowGuard(own_modules)
    sys.meta_path.insert(0, guard)
    for script in scripts:
        preload(script, own_modules)
    sys.meta_path.remove(guard)


def can_be_forked() -> bool:
    """Whether every fork would be as a cold start is."""
    search_path = os.environ["PYTHONPATH"].split(os.pathsep)
    return (
        sys.implementation.name == "cpython"
        and sys.version_info >= (3, 8)
        and os.path.isfile(sys.argv[0])
        and os.environ.get("PYTHONHASHSEED", "").isdigit()
        and all(map(os.path.isabs, search_path))
        and import_unseen("_thread")._count() == 0
    )


def is_customized() -> bool:
    """Whether `site` would import a user's own file, whose effects a fork may lose."""
    finder = sys.modules["_frozen_importlib_external"].PathFinder
    installation = os.path.dirname(os.__file__)
    specs = map(finder.find_spec, ["sitecustomize", "usercustomize"])
    return any(
        spec and os.path.dirname(spec.origin or "") != installation for spec in specs
    )


def make_way() -> bool:
    """Removes this file's traces, and imports the installation's own. False if it has none."""
    folder = os.path.dirname(__file__)
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    del os.environ["PYTHONPATH"]
    del sys.modules[__name__]
    if is_customized():
        os._exit(1)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
        return False
    return True


def fork_for_each_order(library: Library, channel: Channel) -> None:
    """Returns only in a fork. That is a grandchild, so that the helper adopts it."""
    _, [orders] = channel.receive()
    channel.send_number(os.getpid())
    while os.read(orders, 1):
        # Python's own work after a fork is needed only in the grandchild.
        if library.call("fork") == 0:
            if (program := os.fork()) == 0:
                os.close(orders)
                return
            channel.send_number(program)
            os._exit(0)
        channel.send_number(os.wait()[1])
    os._exit(0)


def become_program(library: Library, channel: Channel) -> None:
    """Takes the run's confinement, folder, streams, variables and arguments."""
    message, descriptors = channel.receive()
    stdin, stdout, stderr, folder, *rulesets = descriptors
    for ruleset in rulesets:
        library.call("syscall", SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0)
    library.call("prctl", PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
    os.fchdir(folder)
    channel.socket.detach()
    for number, stream in enumerate([stdin, stdout, stderr]):
        os.dup2(stream, number)
    for descriptor in descriptors:
        os.close(descriptor)

    count, *words = os.fsdecode(message).split("\0")
    for variable in words[: int(count)]:
        name, _, value = variable.partition("=")
        os.environ[name] = value
    arguments = words[int(count) :]
    sys.argv.extend(arguments)
    getattr(sys, "orig_argv", []).extend(arguments)


def main() -> bool:
    """Returns only in a program's process. Gives whether there is another `sitecustomize`."""
    if not can_be_forked():
        os._exit(1)
    library = Library()
    channel = Channel()
    has_other = make_way()
    preload_scripts()
    fork_for_each_order(library, channel)
    become_program(library, channel)
    return has_other


try:
    HAS_OTHER = main()
except BaseException:  # noqa: BLE001
    # `site` would print the error, and go on to the script.
    os.kill(os.getpid(), SIGKILL)
if not HAS_OTHER:
    raise ImportError(name=__name__)
