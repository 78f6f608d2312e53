"""Turn the specification of a variant into a method that is ready to run."""

import importlib
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, get_type_hints

import numpy as np

from stanceflow.encoding.backbones import Backbone
from stanceflow.errors import UserError, unknown
from stanceflow.methods.contract import Materials, Method, Settings, Worker
from stanceflow.runs.spec import Source, VariantSpec
from stanceflow.tasks.task import Task
from stanceflow.workflow.digests import locate

# Of searches and stages. It is not a configured seed, so adding one repeats no search or paid work.
SHARED_SEED = 42


def method_class(import_path: str) -> type[Worker]:
    name, _, attribute = import_path.rpartition(":")
    module = sys.modules.get(name) or _imported(name)  # A notebook's module has no file.
    methods = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Worker)
    }
    if attribute not in methods:
        raise UserError(f"In {name}: {unknown('method class', attribute, methods)}")
    return methods[attribute]


def import_path(method: type | str) -> str:
    return method if isinstance(method, str) else f"{method.__module__}:{method.__name__}"


def _imported(name: str) -> ModuleType:
    file, root = locate(name)
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    module = importlib.import_module(file.stem if name.endswith(".py") else name)
    if module.__file__ is None or not file.samefile(module.__file__):
        raise UserError(f"{name} has the name of another Python module. Rename the file.")
    return module


def parse_settings(spec: VariantSpec, settings: dict[str, Any]) -> Settings:
    schema: type[Settings] = get_type_hints(method_class(spec.method))["settings"]
    return schema.parse(settings, f"the settings of '{spec.variant}'")


def pinned(source: Source) -> Backbone:
    return source() if callable(source) else Backbone.read(source)


def materials_of(spec: VariantSpec, settings: dict[str, Any]) -> Materials:
    name = settings.get("backbone", "")
    models = {name: pinned(source) for name, source in spec.backbones.items()}
    return Materials(
        models.get(name),
        spec.stages.get(name, {}),
        student=models.get(settings.get("student", "")),
        generator=models.get(settings.get("generator", "")),
        **spec.model_dump(include={"prompts", "llm", "brief", "files", "cache", "checkpoints"}),
    )


def start(spec: VariantSpec, settings: dict[str, Any], seed: int) -> Any:
    """Return a new method or stage object, with every random generator freshly seeded."""
    checked, materials = parse_settings(spec, settings), materials_of(spec, settings)
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):  # Only if the method brought it in: it is slow to load.
        torch.manual_seed(seed)
        torch.use_deterministic_algorithms(True, warn_only=True)
        torch.utils.deterministic.fill_uninitialized_memory = False
    return method_class(spec.method)(checked, materials, seed)


@contextmanager
def unchanged_random_state() -> Iterator[None]:
    """`start` seeds the global generators, which in a user's own program are not ours to keep."""
    torch = sys.modules.get("torch")
    before = random.getstate(), np.random.get_state(), torch and torch.get_rng_state()
    deterministic = bool(torch and torch.are_deterministic_algorithms_enabled())
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])
        if loaded := sys.modules.get("torch"):
            loaded.set_rng_state(before[2]) if torch else loaded.seed()
            if not deterministic:
                loaded.use_deterministic_algorithms(False)


def class_scores(method: Method[Any], task: Task, state: Any, items: np.ndarray) -> np.ndarray:
    scores = np.asarray(method.predict(task, state, items))
    expected = len(items), len(task.classes)
    if scores.shape != expected:
        raise UserError(
            f"{type(method).__name__}.predict returned the shape {scores.shape}. It must return "
            f"one row for each item and one column for each class: {expected}."
        )
    return scores
