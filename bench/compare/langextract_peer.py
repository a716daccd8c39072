"""Time LangExtract on a llama-server. The job comes as JSON on stdin, and the findings go to stdout."""

import json
import sys
import time
import urllib.request
from typing import Any

import langextract as lx
from langextract.prompt_validation import PromptValidationLevel
from langextract.providers.openai import OpenAILanguageModel


def post(url: str, body: dict[str, Any]) -> None:
    urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode())).close()


def main() -> None:
    job = json.load(sys.stdin)
    url, slots = job["url"], job["slots"]
    examples = [
        lx.data.ExampleData(example["text"], [lx.data.Extraction(e["type"], e["text"]) for e in example["entities"]])
        for example in job["examples"]
    ]
    model = OpenAILanguageModel("local", "unused", url + "/v1", temperature=0, max_workers=slots, max_output_tokens=512)

    def extract(texts: list[str]) -> list[list[list[str]]]:
        results: Any = lx.extract(
            [lx.data.Document(text) for text in texts],
            prompt_description="Extract the entities of these types, in order and exactly as written:\n"
            + "\n".join(job["labels"]),
            examples=examples,
            model=model,
            batch_length=4 * slots,
            max_workers=slots,
            resolver_params={"suppress_parse_errors": True},
            prompt_validation_level=PromptValidationLevel.OFF,  # It fails on an example that holds nothing.
            show_progress=False,
        )
        return [[[e.extraction_class, e.extraction_text] for e in result.extractions or []] for result in results]

    # One request warms the slot that it lands on, whose cache is then copied to the others.
    for slot in range(slots):
        post(f"{url}/slots/{slot}?action=erase", {})
    extract(["Nothing."])
    states = json.load(urllib.request.urlopen(url + "/slots"))
    warm = max(states, key=lambda state: state.get("id_task", -1))["id"]
    post(f"{url}/slots/{warm}?action=save", {"filename": "langextract"})
    for slot in range(slots):
        post(f"{url}/slots/{slot}?action=restore", {"filename": "langextract"})

    began = time.perf_counter()
    found = extract([record["text"] for record in job["records"]])
    json.dump({"seconds": time.perf_counter() - began, "found": found}, sys.stdout)


if __name__ == "__main__":
    main()
