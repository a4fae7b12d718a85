"""Guesses from a tag's name whether lower or higher is better."""

import re

_LOWER_IS_BETTER = re.compile(
    r".*(loss|error|cost|regret|perplexity|crossentropy|divergence|violation).*|"
    r"err|(n?r)?ms[ed]|r?msle|mae|[sw]?mape|mase|crps|huber|hinge|logcosh|deviance|l1|l2|"
    r"nll|ppl|bp[bcd]|b?ce|xent|kld?|[wcte]er|fpr|fnr|ece|brier|fid|kid|fvd|lpips|"
    r"epe|(min)?[af]de|mpjpe|absrel|chamfer|hausdorff|hd|distance|latency|runtime"
)
_HIGHER_IS_BETTER = re.compile(
    r"acc|accuracy|auc|auroc|f1|precision|recall|m?iou|dice|bleu|rouge|psnr|ssim|r2|"
    r"rewards?|returns?|success|explained"
)


def better_way(tag: str) -> str:
    """Return "min" or "max". The last known word decides, so `loss/accuracy` is an accuracy."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", tag).lower()
    spaced = re.sub(r"(cross|abs)[-_ ](?=entropy|rel)", r"\1", spaced)
    for word in reversed(re.findall(r"[a-z]+[0-9]*", spaced)):
        spellings = word, word.rstrip("0123456789")
        if any(map(_LOWER_IS_BETTER.fullmatch, spellings)):
            return "min"
        if any(map(_HIGHER_IS_BETTER.fullmatch, spellings)):
            return "max"
    return "max"
