"""The documented example in TRL's trainer. It needs the `trl` extra, and SmolVLM's tokenizer."""

import json
import re

import pytest
from tellerbox.actions.prompt import computer_use_tool
from tellerbox.rollouts.adapters import trl as adapter

trl = pytest.importorskip("trl")
torch, transformers = map(pytest.importorskip, ("torch", "transformers"))
pytestmark = pytest.mark.slow

SMOL, END = "HuggingFaceTB/SmolVLM-256M-Instruct", "<|im_end|>"


@pytest.fixture
def processor(monkeypatch):
    """SmolVLM's, with Qwen3-VL's chat template, since its own cannot call tools."""
    from trl.chat_template_utils import add_response_schema, qwen3_vl_chat_template

    made = transformers.AutoProcessor.from_pretrained(SMOL, do_image_splitting=False)
    made.tokenizer.eos_token, made.chat_template = END, qwen3_vl_chat_template
    add_response_schema(made)
    made.chat_template = re.sub(
        r"<\|vision_start\|><\|image_pad\|><\|vision_end\|>", "<image>", made.chat_template
    )
    monkeypatch.setattr(transformers.AutoProcessor, "from_pretrained", lambda *_, **__: made)
    return made


def scripted_model(tokenizer, scripts):
    """A tiny model that really trains, but whose rollouts follow a script each."""
    config = transformers.AutoConfig.from_pretrained(SMOL)
    small = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    config.vision_config.update(small | {"num_attention_heads": 1})
    config.text_config.update(small | {"num_attention_heads": 1, "num_key_value_heads": 1})
    config.text_config.update({"head_dim": 16, "max_position_embeddings": 50_000})
    model = transformers.AutoModelForImageTextToText.from_config(config, dtype=torch.float32)
    model.generation_config.eos_token_id = tokenizer.eos_token_id
    model.prompts = []

    def generate(input_ids, **_):
        model.prompts += (prompts := tokenizer.batch_decode(input_ids))
        replies = []
        for prompt, script in zip(prompts, scripts, strict=True):
            turn = prompt.count("<|im_start|>assistant") - 1
            said = [f"<tool_call>\n{json.dumps(call)}\n</tool_call>" for call in script]
            replies.append([*said, "Done."][turn] + END)
        ids = tokenizer(replies, padding=True, padding_side="right", return_tensors="pt")
        return torch.cat([input_ids, ids["input_ids"]], dim=1)

    model.generate = generate
    return model


@pytest.mark.parametrize("kind", ["ScreenEnvironment", "ToolsEnvironment"])
def test_a_groups_right_rollout_gets_1_and_its_wrong_one_0(
    kind, documented, processor, payment, right, wrong, calls, monkeypatch, tmp_path
):
    if kind == "ScreenEnvironment":
        scripts = [[{"name": "computer_use", "arguments": a} for a in s] for s in (right, wrong)]
    else:
        scripts = [
            [{"name": "call_tool", "arguments": {"name": n, "arguments": a}} for n, a in made]
            for made in (calls[1:], [("wait", {}), calls[2]])
        ]
        # A task's whole list of tools is too long for a CPU's attention.
        monkeypatch.setattr(adapter, "functions_for", lambda tools: [tools[0].model_dump()])
    monkeypatch.setattr(adapter, "TrainingSeeds", lambda _: iter([payment.seed]))
    rewards, get_reward = [], getattr(adapter, kind).get_reward

    def noted(environment):
        rewards.append(get_reward(environment))
        return rewards[-1]

    monkeypatch.setattr(getattr(adapter, kind), "get_reward", noted)
    model = scripted_model(processor.tokenizer, scripts)
    before = model.lm_head.weight.clone()
    config = trl.GRPOConfig(
        str(tmp_path), max_steps=1, num_generations=2, per_device_train_batch_size=2, bf16=False,
        max_completion_length=4000, learning_rate=0.01, save_strategy="no", report_to="none",
    )  # fmt: skip
    example = documented("GRPOTrainer").replace("budget/*", payment.task)
    exec(example.replace("ScreenEnvironment", kind), {"model": model, "config": config})

    assert rewards == [1, 0] and not torch.equal(model.lm_head.weight, before)
    assert model.prompts[0] == model.prompts[1] and payment.instruction in model.prompts[0]


def test_the_tools_schema_is_the_prompts():
    ours = computer_use_tool()["function"]
    theirs = transformers.utils.get_json_schema(adapter.ScreenEnvironment().computer_use)
    for schema in ours["parameters"]["properties"].values():
        schema["description"] = " ".join(schema["description"].split())
    assert theirs["function"] == ours
