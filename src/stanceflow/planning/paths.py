"""Where the workflow keeps each thing, as patterns with Snakemake's wildcards."""

from pathlib import Path


class Paths:
    def __init__(self, results: str, cache: str) -> None:
        self.results = root = Path(results).expanduser().as_posix()
        self.cache = Path(cache).expanduser().as_posix()
        self.logs = f"{root}/logs"

        self.source = f"{root}/sources/{{source}}"
        self.backbone = f"{root}/backbones/{{backbone}}.json"

        corpus = f"{root}/corpora/{{topic}}"
        self.interactions = f"{corpus}/interactions"
        self.labels = f"{corpus}/labels.parquet"
        self.dropped = f"{corpus}/dropped.json"
        self.statistics = f"{corpus}/statistics.json"

        self.task = f"{root}/tasks/users/{{topic}}/{{split}}.parquet"
        self.answers = f"{root}/answers/users/{{topic}}/{{split}}.parquet"
        self.stage = f"{root}/stages/{{topic}}/{{stage}}/{{backbone}}.safetensors"
        self.embedding_cache = f"{self.cache}/embeddings/{{topic}}"

        run = f"{root}/runs/users/{{topic}}/{{split}}/{{variant}}"
        self.trial = f"{run}/trials/{{trial}}.json"
        self.tuned = f"{run}/tuned.json"
        self.model = f"{run}/seed{{seed}}/model.safetensors"
        self.predictions = f"{run}/seed{{seed}}/{{part}}.parquet"
        self.record = f"{run}/seed{{seed}}/{{part}}.json"
        self.scores = f"{root}/scores/users/{{topic}}/{{split}}/{{variant}}.json"
