/** Asks before each tool call, and shows it. Hermes's own hook for that lets a call run when the hook fails. */
export const GATE_SCRIPT = String.raw`
import asyncio
import contextlib
import json
import re
import uuid

import acp
from acp.schema import AllowedOutcome, PermissionOption, RequestPermissionResponse
from agent import tool_executor
from tools.file_tools_paths import _resolve_path_for_task
from tools.registry import registry

OPTIONS = [
    PermissionOption(option_id="allow", kind="allow_once", name="Allow"),
    PermissionOption(option_id="deny", kind="reject_once", name="Deny"),
]
PATCH_HEADER = re.compile(r"^\s*\*\*\*\s*(Update|Add|Delete|Move)\s+File:(.+)$", re.MULTILINE)


def refusal(reason):
    return json.dumps({"error": reason})


def has_failed(result):
    try:
        return bool(json.loads(result)["error"])
    except (ValueError, TypeError, KeyError):
        return False


# As Hermes will resolve them, which follows its shell's "cd".
def paths_of(tool, args, task_id):
    if tool not in ("read_file", "write_file", "patch", "search_files"):
        return []
    named = [args.get("path") or "."]
    if tool == "patch" and args.get("mode") == "patch":
        headers = PATCH_HEADER.findall(str(args.get("patch")))
        named = [path for verb, rest in headers for path in (rest.split("->", 1) if verb == "Move" else [rest])]
        named = [path.strip() for path in named]
    return [str(_resolve_path_for_task(str(path), task_id)) for path in named]


def diffs_of(tool, args, paths):
    if tool == "write_file":
        return [acp.tool_diff_content(path=paths[0], new_text=str(args.get("content", "")))]
    if tool == "patch" and args.get("mode") != "patch":
        old, new = str(args.get("old_string", "")), str(args.get("new_string", ""))
        return [acp.tool_diff_content(path=paths[0], old_text=old, new_text=new)]
    return []


class Gate:
    def __init__(self):
        self.session_id = None
        self.allowed = set()
        run_call, dispatch = tool_executor._run_agent_tool_execution_middleware, registry.dispatch

        def gated_call(agent, *, execute, **call):
            def ask_first(args):
                return self.run(call["function_name"], args, call["effective_task_id"], execute)

            return run_call(agent, execute=ask_first, **call)

        # So that a way to a tool which goes round the gate fails, and does not run unasked.
        def guarded_dispatch(*args, **more):
            return dispatch(*args, **more) if self.allowed else refusal("This call was not asked about.")

        tool_executor._run_agent_tool_execution_middleware = gated_call
        registry.dispatch = guarded_dispatch

    def connect(self, conn):
        self.conn = conn
        return HermesSide(self)

    @contextlib.contextmanager
    def turn(self, session_id):
        self.session_id, self.loop = session_id, asyncio.get_running_loop()
        try:
            yield
        finally:
            self.session_id = None

    # It runs on one of Hermes's worker threads.
    def run(self, tool, args, task_id, execute):
        session_id, call_id = self.session_id, str(uuid.uuid4())
        if session_id is None:
            return refusal("The turn is over.")

        def send(method, **params):
            return asyncio.run_coroutine_threadsafe(method(session_id=session_id, **params), self.loop).result()

        paths = paths_of(tool, args, task_id)
        call = acp.update_tool_call(
            call_id,
            title=" ".join([tool, *paths]),
            content=diffs_of(tool, args, paths),
            raw_input={"tool": tool, "arguments": args, "paths": paths},
        )
        answer = send(self.conn.request_permission, tool_call=call, options=OPTIONS)
        result = refusal((answer.field_meta or {}).get("reason") or "This call was denied.")
        try:
            if getattr(answer.outcome, "option_id", None) == "allow":
                self.allowed.add(call_id)
                result = execute(args)
            return result
        except Exception as error:
            result = refusal(repr(error))
            raise
        finally:
            self.allowed.discard(call_id)
            status = "failed" if has_failed(result) else "completed"
            output = result if isinstance(result, str) else "[image]"
            send(self.conn.session_update, update=acp.update_tool_call(call_id, status=status, raw_output=output))


# The connection as Hermes has it, without what the gate has shown or asked already.
class HermesSide:
    def __init__(self, gate):
        self.gate = gate

    def __getattr__(self, name):
        return getattr(self.gate.conn, name)

    async def session_update(self, session_id, update, **more):
        if update.session_update not in ("tool_call", "tool_call_update", "plan"):
            await self.gate.conn.session_update(session_id=session_id, update=update, **more)

    async def request_permission(self, *, options, **request):
        once = next((option for option in options if option.kind == "allow_once"), None)
        if not (once and self.gate.allowed):
            return await self.gate.conn.request_permission(options=options, **request)
        return RequestPermissionResponse(outcome=AllowedOutcome(outcome="selected", option_id=once.option_id))
`
