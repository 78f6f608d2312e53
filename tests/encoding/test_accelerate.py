"""The fast layers, against the plain ones on tiny networks with random weights."""

import copy

import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

from stanceflow.encoding.accelerate import deberta, distances, int8, linear, packing
from stanceflow.encoding.accelerate.checks import tiny_deberta
from stanceflow.encoding.accelerate.distances import drop_far_positions
from stanceflow.encoding.accelerate.dropout import dropout
from stanceflow.encoding.accelerate.linear import use_onednn
from stanceflow.encoding.accelerate.packing import Packing, allow_packing, takes_packing
from stanceflow.encoding.device import place
from stanceflow.encoding.precision import Precision, precision, usable_precisions
from stanceflow.encoding.tokens import Tokenizer, padded
from stanceflow.errors import UserError

CPU = torch.device("cpu")
LENGTHS = [40, 40, 17, 3]


def small_classifier(kind, **settings):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2, "vocab_size": 99}
    config = AutoConfig.for_model(
        kind, num_hidden_layers=2, initializer_range=0.5, **sizes, **settings
    )
    return AutoModelForSequenceClassification.from_config(config)


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize("first_token_only", [False, True])
@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
def test_dropping_padding_changes_neither_outputs_nor_gradients(kind, first_token_only, at_once):
    plain = small_classifier(kind).eval()
    fast, results = copy.deepcopy(plain), []
    allow_packing(fast, on_cpu=not at_once)
    assert (takes_packing(plain), takes_packing(fast)) == (False, True)
    mask = (torch.arange(9) < torch.tensor([[9], [2], [5]])).long()
    ids = torch.randint(5, 99, mask.shape).masked_fill(mask == 0, plain.config.pad_token_id)
    for network in (plain, fast):
        for piece in (slice(0, 1), slice(0, 3)):
            packed = Packing([9, 2, 5][piece], CPU, at_once, first_token_only)
            more = {"packing": packed} if network is fast else {}
            logits = network(input_ids=ids[piece], attention_mask=mask[piece], **more).logits
            logits.sum().backward()
        results.append([logits, *(weights.grad for weights in network.parameters())])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize("where", ["hidden_dropout_prob", "attention_probs_dropout_prob"])
def test_dropout_without_padding_spreads_the_outputs_as_transformers_own_does(where, at_once):
    rates = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0} | {where: 0.2}
    plain = small_classifier("bert", **rates).train()
    allow_packing(fast := copy.deepcopy(plain), on_cpu=not at_once)
    ids = torch.randint(5, 99, (1, 6)).expand(2000, -1)
    with torch.no_grad():
        theirs, packed = plain(input_ids=ids).logits, Packing([6] * 50, CPU, at_once, True)
        ours = torch.cat([fast(input_ids=some, packing=packed).logits for some in ids.split(50)])
    spread = theirs.std(dim=0)
    torch.testing.assert_close(ours.std(dim=0), spread, atol=0, rtol=0.1)
    assert ((ours - theirs).mean(dim=0).abs() < 0.15 * spread).all()


def test_dropout_keeps_the_mean_and_follows_torchs_seed():
    torch.manual_seed(0)
    first, second = (dropout(torch.ones(333, 301), 0.1) for _ in range(2))
    assert first.unique().tolist() == pytest.approx([0, 1 / 0.9], abs=1e-4)
    assert float(first.mean()) == pytest.approx(1, abs=0.005)
    assert float((first + second == 0).float().mean()) == pytest.approx(0.01, abs=0.002)
    torch.manual_seed(0)
    assert torch.equal(dropout(torch.ones(333, 301), 0.1), first)


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")
def test_onednn_changes_neither_outputs_nor_gradients(monkeypatch):
    monkeypatch.setattr("stanceflow.encoding.accelerate.linear._USABLE", True)
    torch.manual_seed(0)
    plain = torch.nn.Linear(256, 128)
    fast, results = copy.deepcopy(plain), []
    use_onednn(fast)
    inputs = torch.randn(4, 300, 256, requires_grad=True)
    for layer in (plain, fast):
        output = layer(inputs)
        results.append(
            [output, *torch.autograd.grad(output.sin().sum(), [inputs, *layer.parameters()])]
        )
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-4)


def test_deberta_gives_the_same_states_without_its_far_positions():
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 50}
    relative = {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"]}
    config = AutoConfig.for_model("deberta-v2", **sizes, **relative, initializer_range=0.5)
    plain = AutoModel.from_config(config).eval()
    drop_far_positions(quick := copy.deepcopy(plain))
    for length in (3, 40, 12):
        tokens = torch.randint(50, (2, length), generator=torch.Generator().manual_seed(0))
        torch.testing.assert_close(quick(tokens)[0], plain(tokens)[0])
        assert quick.encoder.layer[0].attention.self.pos_ebd_size == min(length, 16)


@pytest.mark.parametrize("is_padded", [False, True])
@pytest.mark.parametrize("arithmetic", usable_precisions(), ids=str)
@torch.no_grad()
def test_our_deberta_gives_the_states_of_transformers(arithmetic, is_padded):
    torch.manual_seed(0)
    reference, texts = tiny_deberta(), torch.randint(1, 99, (sum(LENGTHS),)).split(LENGTHS)
    expected = torch.cat([reference(text[None])[0][0] for text in texts])
    rounding = int8.Int8Linear if arithmetic.int8 else None
    ours = deberta.Deberta(reference.to(arithmetic.dtype), 40, rounding, is_padded)
    tokens = padded(texts, 0, 8).flatten() if is_padded else torch.cat(texts)
    found = list(ours.states(tokens, LENGTHS))[-1][tokens > 0]
    is_exact = arithmetic == Precision(torch.float32)
    assert (found - expected).abs().mean() < (1e-5 if is_exact else 0.05) * expected.abs().mean()
    *_, alone = ours.states(texts[2], [17])
    assert (alone - found[80:97]).float().abs().mean() < (1e-5 if is_exact else 0.02)


@pytest.mark.skipif(not int8.int8_fits(), reason="This processor has no int8.")
@torch.no_grad()
def test_int8_rounds_alike_on_any_processor_and_is_not_upset_by_an_offset(monkeypatch):
    torch.manual_seed(0)
    layer, rows, found = torch.nn.Linear(64, 64), torch.randn(32, 64) + 20 * torch.randn(64), []
    for has_vnni in (True, False):
        monkeypatch.setattr(int8, "processor_has", lambda *_, has=has_vnni: has)
        found.append(int8.Int8Linear(layer)(rows))
    assert torch.equal(*found)
    assert (found[0] - layer(rows)).abs().mean() < 0.02


def test_the_precision_can_be_set(monkeypatch):
    monkeypatch.setenv("STANCEFLOW_PRECISION", "float32")
    assert precision() == Precision(torch.float32)
    monkeypatch.setenv("STANCEFLOW_PRECISION", "float8")
    with pytest.raises(UserError, match="STANCEFLOW_PRECISION"):
        precision()


def test_a_users_own_call_hook_or_layer_gets_what_transformers_gives():
    plain = small_classifier("bert").eval()
    place(fast := copy.deepcopy(plain))
    mask = (torch.arange(9) < torch.tensor([[9], [2]])).long()
    inputs = {"input_ids": torch.randint(5, 99, mask.shape), "attention_mask": mask}
    states = [n(**inputs, output_hidden_states=True).hidden_states for n in (plain, fast)]
    torch.testing.assert_close(*states)

    class Adapter(torch.nn.GELU):
        pass

    hooked, adapted = copy.deepcopy(small_classifier("bert")), small_classifier("bert")
    hooked.bert.encoder.layer[0].register_forward_hook(lambda *_: None)
    adapted.bert.encoder.layer[0].intermediate.intermediate_act_fn = Adapter()
    for network in (hooked, adapted):
        place(network)
    assert list(map(takes_packing, [fast, hooked, adapted])) == [True, False, False]


@pytest.fixture
def untried():
    checks = [deberta._fits, distances._fits, int8.int8_fits, linear._fits]
    for check in checks:
        check.cache_clear()
    yield
    for check in checks:
        check.cache_clear()


def refusing(*_, **__):
    raise TypeError("unexpected keyword")


@pytest.mark.parametrize(
    "fault", [refusing, lambda query, *_, **__: query], ids=["error", "wrong result"]
)
@torch.no_grad()
def test_packing_that_does_not_fit_gives_way(tiny_encoder, monkeypatch, caplog, fault):
    monkeypatch.setattr(packing, "_attend", fault)
    plain = small_classifier("bert").eval()
    place(placed := copy.deepcopy(plain))
    rows, run = [[5, 6, 7], [8, 9]], Tokenizer(tiny_encoder, 16).run
    torch.testing.assert_close(run(placed, rows).logits, run(plain, rows).logits)
    assert "Using the plain layers" in caplog.text


@torch.no_grad()
def test_other_layers_that_do_not_fit_give_way(untried, monkeypatch):
    monkeypatch.setattr(deberta, "_joined", refusing)
    monkeypatch.setattr(distances, "_narrow", refusing)
    monkeypatch.setattr(torch.ops.onednn, "qlinear_prepack", refusing, raising=False)
    monkeypatch.setattr(linear, "_USABLE", True)
    monkeypatch.setattr(torch.Tensor, "to_mkldnn", refusing)
    assert "int8" not in map(str, usable_precisions())
    plain, tokens = tiny_deberta(), torch.randint(1, 99, (64, 64))
    expected = plain(tokens)[0]
    place(plain)
    layers = deberta.deberta_layers(plain, 64, int8=None, padded=False)
    *_, found = layers.states(tokens.flatten(), [64] * 64)
    torch.testing.assert_close(found, expected.flatten(0, 1))
