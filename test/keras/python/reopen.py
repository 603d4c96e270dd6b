"""Opens what Tenon has written. NAME.json has the inputs, and NAME.result.json gets Keras's outputs or its error."""

import warnings

from common import *


# The classes of custom layers, without the rest of their script.
CUSTOM = {"__file__": __file__, "shout": lambda text: tf.strings.upper(text)}
exec((Path(__file__).parent / "../../layers/fixtures/training/make.py").read_text().split("def normal")[0], CUSTOM)


def reopen(name, case):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore" if "model" in case else "error", ".*Skipping variable loading")
        model = keras.saving.load_model(case.get("model", FOLDER / f"{name}.keras"), CUSTOM, safe_mode=False)
    if "model" in case:
        model.optimizer = None
        model.load_weights(FOLDER / f"{name}.weights.h5")
    inputs = [tensor(x) for x in case["inputs"]]
    result = {"outputs": outputs_of(model, inputs)}
    if case.get("targets"):
        y = [tensor(target) for target in case["targets"]]
        y = dict(zip(sorted(model.output), y)) if len(y) > 1 and isinstance(model.output, dict) else y if len(y) > 1 else y[0]
        model.run_eagerly = True
        result["losses"] = model.fit(feed(model, inputs), y, epochs=3, batch_size=64, shuffle=False, verbose=0).history["loss"]
    return result


for path in sorted(FOLDER.glob("*.json")):
    try:
        result = reopen(path.stem, json.loads(path.read_text()))
    except Exception as error:
        result = {"error": f"{type(error).__name__}: {str(error)[-300:]} {str(error.__context__)[-300:]}"}
    note(f"{path.stem}.result", **result)
