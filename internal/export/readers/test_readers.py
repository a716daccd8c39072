"""Opens each export with the library that its users open it with.

CHATIE_BIN is the program. The Neo4j test also needs NEO4J_LIB, a folder of Neo4j's jars.
"""

import csv
import html
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import networkx
import pyarrow.parquet  # type: ignore[import-untyped]
import pytest
from label_studio_sdk.label_interface.interface import LabelInterface
from langextract import io, visualization

HERE = Path(__file__).resolve().parent
RESULTS = HERE.parent / "testdata" / "results.jsonl"
RECORDS: list[dict[str, Any]] = [json.loads(line) for line in RESULTS.read_bytes().splitlines()]
NODES, EDGES = 15, 7


def export(name: str, folder: Path, results: Path = RESULTS) -> Path:
    out = folder / name
    subprocess.run([os.environ["CHATIE_BIN"], "export", "--format", name, "-o", out, results], check=True)
    return out


def test_csv(tmp_path: Path) -> None:
    path = export("csv", tmp_path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, strict=True))
    wanted = [entity.get("normalized", entity["text"]) for record in RECORDS for entity in record["entities"]]
    assert [row["text"] for row in rows if row["kind"] == "entity"] == wanted
    (treats,) = [row for row in rows if row["label"] == "treats"]
    assert (treats["object"], treats["assertion"], treats["qualifiers"]) == ("'=1+2", "negated", "dose: 5 mg")
    assert (rows[-1]["document"], rows[-1]["kind"]) == ("rain.txt", "nothing found")


def test_langextract(tmp_path: Path) -> None:
    documents = list(io.load_annotated_documents_jsonl(export("langextract", tmp_path), show_progress=False))
    for document, record in zip(documents, RECORDS, strict=True):
        assert (document.document_id, document.text) == (record["id"], record["text"])
        extractions = document.extractions or []
        assert len(extractions) == sum(len(record.get(kind, [])) for kind in ("entities", "relations", "events"))
        for extraction in extractions:
            interval = extraction.char_interval
            assert interval is not None
            assert record["text"][interval.start_pos : interval.end_pos] == extraction.extraction_text
    attributes = {e.extraction_class: e.attributes or {} for e in documents[3].extractions or []}
    assert attributes["treats"]["assertion"] == "negated"
    assert attributes["Life:Die"]["role.Place"] == ["Kirrin", "Orlen"]
    assert "Varlow</span>" in str(visualization.visualize(documents[0]))


def test_label_studio(tmp_path: Path) -> None:
    folder = export("label-studio", tmp_path)
    interface: Any = LabelInterface((folder / "labeling_config.xml").read_text(encoding="utf-8"))
    interface.validate()
    tasks = json.loads((folder / "tasks.json").read_bytes())
    for task, record in zip(tasks, RECORDS, strict=True):
        (prediction,) = task["predictions"]
        assert interface.validate_task({"data": task["data"]})
        assert interface.validate_prediction(prediction, return_errors=True) == []
        regions = [result["value"] for result in prediction["result"] if result["type"] == "labels"]
        selected = [(task["data"]["text"][r["start"] : r["end"]], r["labels"]) for r in regions]
        assert all((entity["text"], [entity["type"]]) in selected for entity in record["entities"])
    tasks[0]["predictions"][0]["result"][0]["value"]["labels"] = ["not in the configuration"]
    assert not interface.validate_prediction(tasks[0]["predictions"][0])


def test_graphml(tmp_path: Path) -> None:
    graph = networkx.read_graphml(export("graphml", tmp_path))
    assert (graph.number_of_nodes(), graph.number_of_edges()) == (NODES, EDGES)
    assert all(key and "name" in node for key, node in graph.nodes(data=True))
    nodes = {node["label"]: node for _, node in graph.nodes(data=True)}
    assert {"Pell & Sons <North> Division", "gout (absent)"} <= nodes.keys()
    assert json.loads(nodes["Ine\u0300s Varlow"]["evidence"]) == [
        {"document": "emoji.txt", "start": 4, "end": 16, "confidence": 0.97}
    ]
    assert nodes["Quenby Labs"]["mentions"] == 2
    edges = {edge["label"]: edge for _, _, edge in graph.edges(data=True)}
    assert "treats" not in edges
    assert edges["treats (negated)"]["confidence"] == 0.6


def test_graphrag(tmp_path: Path) -> None:
    folder = export("graphrag", tmp_path)
    entities, relationships, units = (
        pyarrow.parquet.read_table(folder / f"{name}.parquet").to_pylist()
        for name in ("entities", "relationships", "text_units")
    )
    degrees = {entity["title"]: entity["degree"] for entity in entities}
    assert (len(entities), len(degrees), len(relationships)) == (NODES, NODES, EDGES)
    assert all(title == html.unescape(title.upper().strip()) for title in degrees)
    linked = networkx.Graph([(row["source"], row["target"]) for row in relationships])
    assert dict(linked.degree()) == {title: degree for title, degree in degrees.items() if degree}
    assert all(row["combined_degree"] == degrees[row["source"]] + degrees[row["target"]] for row in relationships)
    assert [(unit["document_id"], unit["text"]) for unit in units] == [(r["id"], r["text"]) for r in RECORDS]
    for rows, column in ((entities, "entity_ids"), (relationships, "relationship_ids")):
        assert [row["human_readable_id"] for row in rows] == list(range(len(rows)))
        for row in rows:
            assert row["text_unit_ids"]
            assert row["text_unit_ids"] == [unit["id"] for unit in units if row["id"] in unit[column]]
    (treats,) = [row for row in relationships if row["predicate"] == "treats"]
    assert treats["description"].startswith("Not stated as a fact (assertion: negated)")


@pytest.mark.skipif("NEO4J_LIB" not in os.environ, reason="NEO4J_LIB is not set")
def test_neo4j(tmp_path: Path) -> None:
    # One edge's evidence is longer than the row that neo4j-admin reads by default.
    crowded = [{**RECORDS[0], "id": f"{number}{'.' * 5000}"} for number in range(1000)]
    results = tmp_path / "results.jsonl"
    results.write_text("".join(json.dumps(record) + "\n" for record in RECORDS + crowded))
    folder, home = export("neo4j", tmp_path, results), tmp_path / "home"
    (home / "conf").mkdir(parents=True)
    (home / "conf" / "neo4j.conf").touch()
    java = [
        "java",
        "-Dfile.encoding=UTF-8",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        f"{Path(os.environ['NEO4J_LIB']).resolve()}/*",
    ]
    subprocess.run(
        [*java, "org.neo4j.cli.AdminTool", "database", "import", "full", "@import.args"],
        cwd=folder,
        env={**os.environ, "NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")},
        check=True,
    )
    answers = {
        "MATCH (n) WHERE NOT n:SourceDocument RETURN count(n) AS row": str(NODES),
        "MATCH ()-[r]->(n) WHERE NOT n:SourceDocument RETURN count(r) AS row": str(EDGES),
        "MATCH (n:`site; works`) RETURN n.name + '|' + n.aliases[0] AS row": "Yarrow\x01 Mill; Annex B|YARROW MILL; ANNEX B",
        "MATCH (n:problem) RETURN count(n) AS row": "0",
        "MATCH (n:`problem (absent)`) RETURN n.name AS row": "gout",
        "MATCH ()-[r:treats]->() RETURN count(r) AS row": "0",
        "MATCH ()-[r:`treats (negated)`]->() RETURN r.confidence AS row": "0.6",
        "MATCH ()-[r:works_for]->() RETURN r.mentions AS row": "1001",
        "MATCH ()-[m]->({name: 'leases/crlf.txt'}) RETURN [m.page, m.start, m.end] AS row": "[2, 9, 30]",
    }
    output = subprocess.check_output([*java, HERE / "Neo4jQuery.java", home, *answers], encoding="utf-8")
    assert output.rstrip("\n").split("\n") == list(answers.values())
