"""Hugging Face's Trainer teaches a tiny GPT-2 to count. It downloads nothing.

tfcompat-summary run --replace-writers train_hugging_face.py && tfcompat-summary show runs
"""

from transformers import GPT2Config, GPT2LMHeadModel, Trainer, TrainingArguments

config = GPT2Config(vocab_size=8, n_positions=8, n_embd=8, n_layer=1, n_head=1)
config.bos_token_id = config.eos_token_id = 0
counting = list(range(8))
rows = [{"input_ids": counting, "labels": counting}] * 8

arguments = TrainingArguments(
    "runs/hugging_face",
    report_to="tensorboard",
    learning_rate=0.05,
    max_steps=20,
    logging_steps=2,
    save_strategy="no",
)
Trainer(GPT2LMHeadModel(config), arguments, train_dataset=rows).train()
