"""Compiled models, with data, and what Keras logs as it trains them on from the saved file."""

from common import *

optimizers, losses, metrics = keras.optimizers, keras.losses, keras.metrics
schedules = optimizers.schedules
STEPS = 5


def record(name, model, inputs, targets, weights=None, warm=2, suffix="keras", **more):
    x, y = feed(model, inputs), targets if len(targets) > 1 else targets[0]
    if len(targets) > 1:
        y = dict(zip(sorted(model.output), targets))
    fit = lambda epochs: model.fit(x, y, sample_weight=weights, epochs=epochs, batch_size=64, shuffle=False, verbose=0).history
    if warm:
        fit(warm)
    model.save(FOLDER / f"{name}.{suffix}")
    measured = model.evaluate(x, y, sample_weight=weights, batch_size=4, verbose=0, return_dict=True)
    history = fit(STEPS)
    note(
        name, inputs=[describe(v) for v in inputs], targets=[describe(v) for v in targets], weights=None if weights is None else describe(weights),
        measured=measured, losses=history["loss"], outputs=outputs_of(model, inputs), suffix=suffix, **more,
    )


def small(name, optimizer="sgd", loss="mse", activation=None, targets=None, weights=None, suffix="keras", **settings):
    model = randomize(keras.Sequential([keras.Input((3,)), layers.Dense(3, activation="tanh"), layers.Dense(3, activation=activation)]), 0.8)
    model.compile(optimizer, loss, run_eagerly=True, **settings)
    record(name, model, [normal(12, 3)], [normal(12, 3) if targets is None else targets], weights, suffix=suffix)


OPTIMIZERS = """
SGD(0.1)|SGD(0.1, 0.9)|SGD(schedules.ExponentialDecay(0.2, 2, 0.5), 0.9, True)|Adam(0.05)|Adam(0.05, epsilon=0.01)|Adam(0.1, beta_2=0.5, amsgrad=True)
AdamW(0.05, 0.3)|AdamW(0.05, clipnorm=0.05, epsilon=0.01)|SGD(0.5, global_clipnorm=0.1)|SGD(0.5, clipvalue=0.02)|RMSprop(0.02)|RMSprop(0.02, weight_decay=0.5)
RMSprop(0.02, momentum=0.5, centered=True)|RMSprop(0.02, centered=True)|Adagrad(0.2, epsilon=0.1)|Adadelta(20.0)|Adamax(0.05)|Nadam(0.05)|Lion(0.02)
SGD(schedules.CosineDecay(0.01, 2, 0.1, warmup_target=0.3, warmup_steps=4))|SGD(schedules.CosineDecay(0.3, 5))|SGD(schedules.CosineDecayRestarts(0.3, 2, m_mul=0.5, alpha=0.1))
SGD(schedules.CosineDecayRestarts(0.3, 3, 1.0))|SGD(schedules.ExponentialDecay(0.3, 2, 0.5, True))|SGD(schedules.InverseTimeDecay(0.3, 2, 0.5))
SGD(schedules.PolynomialDecay(0.3, 4, 0.05, 2.0))|SGD(schedules.PolynomialDecay(0.3, 3, cycle=True))|Adam(schedules.PiecewiseConstantDecay([2, 4], [0.1, 0.05, 0.01]))
""".strip().replace("\n", "|").split("|")
CLASSES = rng.integers(0, 3, 12)
HOT, FLAGS = np.eye(3, dtype="float32")[CLASSES], rng.integers(0, 2, (12, 3)).astype("float32")
WEIGHTS = rng.uniform(0, 2, 12).astype("float32")
# Keras 3 does not save Huber's delta.
MEASURES = {
    "smoothed": (losses.CategoricalCrossentropy(label_smoothing=0.2), "softmax", HOT, [metrics.TopKCategoricalAccuracy(2), "accuracy"]),
    "smoothed_logits": (losses.BinaryCrossentropy(True, 0.2), None, FLAGS, [metrics.AUC(from_logits=True), metrics.BinaryAccuracy(threshold=0.0)]),
    "ignored": (losses.SparseCategoricalCrossentropy(ignore_class=1), "softmax", CLASSES, [metrics.SparseTopKCategoricalAccuracy(2)]),
    "focal": (losses.BinaryFocalCrossentropy(), "sigmoid", FLAGS, ["AUC", "Precision", metrics.Recall(0.3), metrics.AUC(20, "PR", name="pr")]),
    "focal_balanced": (losses.BinaryFocalCrossentropy(True, 0.3, 1.5, True, 0.1), None, FLAGS, [metrics.TruePositives(), metrics.FalseNegatives()]),
    "focal_classes": (losses.CategoricalFocalCrossentropy([0.2, 0.5, 0.3]), "softmax", HOT, [metrics.Precision(0.3, class_id=1), metrics.AUC(thresholds=[0.2, 0.5])]),
    "focal_logits": (losses.CategoricalFocalCrossentropy(from_logits=True, label_smoothing=0.1), None, HOT, []),
    "huber": (losses.Huber(0.3 if IS_KERAS_2 else 1.0), None, None, [metrics.RootMeanSquaredError(), "mae", metrics.CosineSimilarity(), metrics.LogCoshError()]),
    "summed": (losses.MeanAbsoluteError(reduction="sum"), None, None, []),
    "hinge": ("hinge", None, FLAGS, []),
    "cosine": (losses.CosineSimilarity(), None, None, []),
    "divergence": (losses.KLDivergence(), "softmax", HOT, []),
}


def adamw():
    return optimizers.AdamW(0.01, 0.05)


def cnn():
    x = keras.Input((8, 8, 3))
    y = layers.ReLU()(layers.BatchNormalization()(layers.Conv2D(4, 3, use_bias=False)(x)))
    base = keras.Model(x, layers.Add()([y, layers.DepthwiseConv2D(3, padding="same", activation="relu")(y)]), name="base")
    image = keras.Input((8, 8, 3))
    features = layers.GlobalAveragePooling2D()(base(layers.Rescaling(0.5)(image)))
    model = randomize(keras.Model(image, layers.Dense(3, activation="softmax")(features)))
    for name, trainable in (("cnn_frozen", False), ("cnn_unfrozen", True)):
        base.trainable = trainable
        model.compile(adamw(), "sparse_categorical_crossentropy", metrics=["accuracy"])
        record(name, model, [normal(12, 8, 8, 3)], [CLASSES], warm=0)


def text():
    words = "The film was good, bad or so-so; I loved and hated its Plot!".split()
    texts = np.array([[" ".join(rng.choice(words, rng.integers(1, 9)))] for _ in range(12)])
    vectorize = layers.TextVectorization(10, output_sequence_length=6)
    vectorize.adapt(texts)
    model = randomize(keras.Sequential([
        keras.Input((1,), dtype="string"), vectorize, layers.Embedding(10, 4, mask_zero=True),
        layers.Bidirectional(layers.LSTM(3)), layers.Dense(1, activation="sigmoid"),
    ]))
    model.compile(adamw(), "binary_crossentropy", metrics=["AUC"])
    record("text", model, [texts], [FLAGS[:, :1]])


def tabular():
    columns = {"age": normal(12, 1) * 9 + 40, "city": rng.choice(["Oslo", "New_York", "Lima"], (12, 1)), "rooms": rng.integers(1, 5, (12, 1))}
    ports = {name: keras.Input((1,), dtype=dtype, name=name) for name, dtype in zip(columns, ("float32", "string", "int64"))}

    def adapted(layer, name):
        layer.adapt(columns[name])
        return layer(ports[name])

    features = layers.Concatenate()([
        adapted(layers.Normalization(), "age"), adapted(layers.Discretization(num_bins=3, output_mode="multi_hot"), "age"),
        layers.Flatten()(layers.Embedding(4, 2)(adapted(layers.StringLookup(), "city"))), adapted(layers.IntegerLookup(output_mode="multi_hot"), "rooms"),
        layers.Hashing(3, output_mode="multi_hot")(ports["city"]),
    ])
    hidden = layers.Dense(5, activation="relu")(features)
    model = keras.Model(ports, {"sold": layers.Dense(1, activation="sigmoid", name="sold")(hidden), "price": layers.Dense(1, name="price")(hidden)})
    model.compile(
        adamw(), {"sold": "binary_crossentropy", "price": "mse"}, loss_weights={"sold": 1.0, "price": 0.5},
        metrics={"sold": [metrics.AUC(name="auc")], "price": [metrics.RootMeanSquaredError()]},
    )
    record("tabular", model, list(columns.values()), [normal(12, 1), FLAGS[:, :1]])


def encoder():
    tokens = keras.Input((6,), dtype="int32")
    x = layers.Embedding(9, 8)(tokens) * 2.0
    for _ in range(2):
        x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 4)(query=x, value=x, use_causal_mask=True))
        x = layers.LayerNormalization()(x + layers.Dense(8)(layers.Dense(8, activation="gelu")(x)))
    model = randomize(keras.Model(tokens, layers.Dense(3)(x[:, -1])))
    rate = schedules.CosineDecay(0.0, 10, warmup_target=0.01, warmup_steps=3)
    model.compile(optimizers.AdamW(rate, global_clipnorm=1.0), losses.CategoricalCrossentropy(True, 0.1))
    record("encoder", model, [rng.integers(0, 9, (12, 6)).astype("int32")], [HOT])


for code in OPTIMIZERS:
    attempt(code, lambda: small("".join(c if c.isalnum() else "_" for c in code), eval(code, {**vars(optimizers), "schedules": schedules})))
for name, (loss, activation, targets, measures) in MEASURES.items():
    attempt(name, lambda: small(name, optimizers.SGD(0.1), loss, activation, targets, metrics=measures))
attempt("weighted", lambda: small("weighted", "rmsprop", "binary_crossentropy", "sigmoid", FLAGS[:, :3], WEIGHTS, weighted_metrics=["mae"]))
attempt("legacy file", lambda: small("legacy_file", optimizers.Adam(0.05), suffix="h5"))
if IS_KERAS_2:
    attempt("legacy optimizer", lambda: small("legacy_optimizer", optimizers.legacy.Adam(0.05, decay=0.1), suffix="h5"))
for build in (cnn, text, tabular, encoder):
    attempt(build.__name__, build)
