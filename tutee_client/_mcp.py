"""The robot as an MCP server on standard input and output."""

from __future__ import annotations

import asyncio
import base64
import json
import sys
from concurrent.futures import Future
from dataclasses import asdict
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ImageContent, TextContent, ToolAnnotations
from pydantic import Field

from tutee_client._results import Result, TuteeError
from tutee_client._robot import COMMAND, QUICK, START, Robot

INSTRUCTIONS = (
    'Tutee is a robot that takes plain English, such as "put the red block in the bowl".'
    " Every result has a `status`: done, asking, refused, failed, stopped or not_understood."
    " If it has a `question`, reply with `answer`. The robot checks each action against its owner's"
    " rules, which you cannot remove: when it refuses with the code `rule`, tell the user why."
)
Seconds = Annotated[float, Field(gt=0, le=86_400, description="After this the robot is stopped.")]


def serve(robot: Robot) -> None:
    """It answers the handshake at once, and calls wait while a simulator is starting."""
    robot._open()
    try:
        robot._submit("ready", START).add_done_callback(_report)
        _server(robot).run("stdio")
    finally:
        robot.__exit__()


def _report(ready: Future[Result]) -> None:
    if problem := ready.exception() or ready.result().reason:
        print(f"tutee: {problem}", file=sys.stderr)


def _server(robot: Robot) -> MCPServer[None]:
    server = MCPServer[None]("tutee", instructions=INSTRUCTIONS, log_level="WARNING")
    reads = ToolAnnotations(read_only_hint=True)

    async def call(name: str, timeout: float, *texts: str) -> CallToolResult:
        try:
            return _content(await asyncio.wrap_future(robot._submit(name, timeout, *texts)))
        except asyncio.CancelledError:
            robot._call_off(name)
            raise
        except TuteeError as error:
            raise ToolError(str(error)) from None

    @server.tool()
    async def command(text: str, timeout: Seconds = COMMAND) -> CallToolResult:
        """Tell the robot one thing in plain English, and wait until it is done or has a question.

        It may be a command, a question, a new rule, or a lesson such as "to tidy up, put the
        blocks in the bowl". The robot may move.
        """
        return await call("command", timeout, text)

    @server.tool()
    async def answer(text: str, timeout: Seconds = COMMAND) -> CallToolResult:
        """Answer the `question` of the last result: yes, no, an option's number from 1, or words.

        The robot may move.
        """
        return await call("answer", timeout, text)

    @server.tool(annotations=reads)
    async def look() -> CallToolResult:
        """List the things that the robot knows of, with a picture if it has a camera."""
        return await call("look", QUICK)

    @server.tool(annotations=reads)
    async def list_tasks() -> CallToolResult:
        """Name the tasks that the robot has been taught. `command` runs one by its name."""
        return await call("tasks", QUICK)

    @server.tool(annotations=ToolAnnotations(destructive_hint=False, idempotent_hint=True))
    async def stop() -> CallToolResult:
        """Stop the robot at once, even while another call is running."""
        return await call("stop", QUICK)

    return server


def _content(result: Result) -> CallToolResult:
    fields = {name: value for name, value in asdict(result).items() if name != "picture"}
    text = json.dumps(fields, ensure_ascii=False)
    found = CallToolResult(content=[TextContent(text=text)], structured_content=json.loads(text))
    if result.picture:
        data = base64.b64encode(result.picture).decode()
        found.content.append(ImageContent(data=data, mime_type="image/png"))
    return found
