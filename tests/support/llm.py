"""A scripted LLM server that speaks the chat route of OpenAI and Text Generation Inference."""

from tests.support.loopback import Response, loopback_server


def completion(text, finish_reason="stop"):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": finish_reason,
    }
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return Response({"object": "chat.completion", "choices": [choice], "usage": usage})


def llm_failure(status, error_type="generation", message="failed"):
    return Response({"error": message, "error_type": error_type}, status)


def llm_server(reply):
    """Serve `reply(the last message's text)`, which returns the model's text or a Response."""

    def respond(request):
        if (request.method, request.path) != ("POST", "/v1/chat/completions"):
            return Response({"error": "Not Found"}, 404)
        result = reply(request.json()["messages"][-1]["content"])
        return result if isinstance(result, Response) else completion(result)

    return loopback_server(respond)
