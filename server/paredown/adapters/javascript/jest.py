"""Runs tests with Jest: its command line, or the same code kept in a server."""

from paredown.adapters.javascript.adapter import JAVASCRIPT_PROBES, JavaScriptAdapter
from paredown.adapters.javascript.scripts import Flags
from paredown.core.plan import RunPlan
from paredown.sandbox.slot import RunSlot

_MODULES = "--experimental-vm-modules"
_NEUTRAL = (
    "--runInBand",
    "--ci",  # no snapshot is written
    "--watchman=false",
    "--coverage=false",
    "--colors=false",
    "--noStackTrace=false",
    "--testLocationInResults",
)


class Jest(JavaScriptAdapter):
    name = package = "jest"
    oldest_served = 25
    flags = Flags(
        switches=r"-[befiou]|all|automock|bail|cache|changedfileswithancestor|ci|clear\w+|colors?"
        r"|(?:collect)?coverage|debug|detect\w+|errorondeprecated|expand|findrelatedtests|forceexit"
        r"|injectglobals|json|lastcommit|listtests|logheapusage|nostacktrace|notify|only\w+"
        r"|passwithnotests|randomize|reset\w+|restoremocks|runinband|runtestsbypath|show\w+|silent"
        r"|skipfilter|testlocationinresults|updatesnapshot|usestderr|verbose|waitfor\w+"
        r"|watch(?:all|man)?|workerthreads",
        unwanted=r"-[bfiotuw]|all|bail|cache\w*|changed\w+|ci|clearcache|colors?|\w*coverage\w*"
        r"|debug|detectopenhandles|findrelatedtests|forceexit|json|lastcommit|listtests|maxworkers"
        r"|nostacktrace|notify\w*|only\w+|outputfile|randomize|reporters|runinband|runtestsbypath"
        r"|shard|show\w+|silent|test(?:locationinresults|namepattern|pathpatterns?|resultsprocessor)"
        r"|updatesnapshot|verbose|watch\w*",
        lists=r"\w+patterns|coveragereporters|\w*projects|module(?:directories|fileextensions|paths)"
        r"|reporters|roots|setupfiles\w*|snapshotserializers|testmatch|testregex",
        scopes=r"(?:select|ignore)projects|roots|testmatch|testregex|testpathignorepatterns",
    )

    @property
    def node_options(self) -> list[str]:
        """With no script to go by, an ES module that nothing compiles needs the flag."""
        packages, file = self.packages, self.launch.file
        kind = next((p.manifest.get("type") for p in packages if p.manifest), None)
        is_module = file.endswith(".mjs") or (kind == "module" and file.endswith(".js"))
        compiled = any(
            p.has("babel.config.*", ".babelrc*") or "babel" in p.manifest for p in packages
        )
        needs_flag = is_module and not compiled and not self.script.name
        return [_MODULES] if needs_flag else super().node_options

    def arguments(self, slot: RunSlot, plan: RunPlan) -> list[str]:
        jest, workspace = self.program(slot, "jest"), slot.workspace
        served = self.is_served(plan)
        start = (
            [JAVASCRIPT_PROBES / "jest-server.cjs", jest] if served else [jest / "bin" / "jest.js"]
        )
        return [
            *map(str, start),
            *self.options(plan, slot),
            *self.name_option([] if served else self.choices(plan), plan),
            *_NEUTRAL,
            "--forceExit=false" if served else "--forceExit",
            f"--cacheDirectory={workspace.home / 'cache'}",
            f"--reporters={JAVASCRIPT_PROBES / 'jest-reporter.cjs'}",
            "--runTestsByPath",
            *self.files_in(slot),
        ]

    def command(self, plan: RunPlan) -> list[str]:
        options = [*self.options(plan), *self.name_option(self.typed_choices(plan), plan)]
        return self.in_home(
            [*self.npx, "jest", *options, "--runTestsByPath", self.from_home(self.launch.file)]
        )
