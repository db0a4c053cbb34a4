"""A model on loopback that has an agent run a few commands, in each provider's wire format."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

_USAGE = {"input_tokens": 900, "output_tokens": 20, "total_tokens": 920}


@contextmanager
def scripted_model(commands=(), answer="Done."):
    """Serve a model that asks for each command in turn, and then gives the answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            text = self.rfile.read(int(self.headers["content-length"])).decode()
            server.requests.append(text)
            if self.path.endswith("/responses"):
                reply = _responses
            else:
                reply = _completions if self.path.endswith("/completions") else _gemini
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in reply(json.loads(text), commands, answer):
                self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def _responses(request, commands, answer):
    done = sum(item.get("type", "").endswith("call_output") for item in request["input"])
    item = {"type": "message", "role": "assistant"}
    item["content"] = [{"type": "output_text", "text": answer}]
    if done < len(commands):
        given = json.dumps({"cmd": commands[done]})
        item = {"type": "function_call", "name": "exec_command", "arguments": given}
        if "tools.exec_command" in json.dumps(request):
            script = f"text((await tools.exec_command({given})).output);"
            item = {"type": "custom_tool_call", "name": "exec", "input": script}
        item["call_id"] = f"call_{uuid4().hex}"
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": uuid4().hex, "usage": _USAGE}}


def _completions(request, commands, answer):
    done = sum(message["role"] == "tool" for message in request["messages"])
    offered = {tool.get("function", {}).get("name") for tool in request.get("tools") or ()}
    delta, reason = {"role": "assistant", "content": answer}, "stop"
    if done < len(commands) and (shells := offered & {"bash", "shell"}):
        tool, given = shells.pop(), commands[done]
        if isinstance(given, str):
            given = {"command": given, "description": "Run it"}
        else:
            tool, given = given[0] or tool, given[1]
        call = {"index": 0, "id": f"call_{uuid4().hex}", "type": "function"}
        call["function"] = {"name": tool, "arguments": json.dumps(given)}
        delta, reason = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
    usage = {"prompt_tokens": 900, "completion_tokens": 20, "total_tokens": 920}
    yield {"choices": [{"index": 0, "delta": delta}]}
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}


def _gemini(request, commands, answer):
    parts = [part for content in request["contents"] for part in content["parts"]]
    done, part = sum("functionResponse" in part for part in parts), {"text": answer}
    if done < len(commands):
        part = {"functionCall": {"name": "run_shell_command", "args": {"command": commands[done]}}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 900, "candidatesTokenCount": 20, "totalTokenCount": 920}
    yield {"candidates": [candidate], "usageMetadata": usage}
