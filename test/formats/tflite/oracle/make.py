"""Writes ../cases.json.gz: small .tflite files, with inputs and what TensorFlow Lite gives for them.

    python make.py [PATTERN]

It needs TensorFlow 2.19 and Keras 3. With a pattern, only the cases of such names are made again.
"""
import base64
import gzip
import json
import re
import sys
import zlib
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

import assembled
import converted

TARGET = Path(__file__).parent.parent / 'cases.json.gz'


def describe(array):
    if array.dtype.kind in 'OS':
        dtype, values = 'string', [text.decode() for text in array.ravel()]
    elif array.dtype.kind in 'fc':
        dtype = 'float32' if array.dtype.kind == 'f' else 'complex64'
        values = [float(f'{value:.6g}') for value in np.ascontiguousarray(array, dtype).ravel().view('float32')]
    else:
        dtype, values = 'bool' if array.dtype == bool else 'int32', array.ravel().astype(int).tolist()
    return {'shape': array.shape, 'dtype': dtype, 'values': values}


def stored(values, detail):
    """Floats are quantized for an input that is."""
    scale, zero_point = detail['quantization']
    if not scale or values.dtype.kind != 'f':
        return values
    limits = np.iinfo(detail['dtype'])
    return np.clip(np.round(values / scale) + zero_point, limits.min, limits.max).astype(detail['dtype'])


def run(interpreter, feed):
    """A feed is a list of arrays in the order of their inputs' names, or a signature's key and its arrays by name."""
    if isinstance(feed, tuple):
        key, arrays = feed
        results = interpreter.get_signature_runner(key)(**arrays)
        return [{f'{key}/{name}': describe(array) for name, array in side.items()} for side in (arrays, results)]
    details = sorted(interpreter.get_input_details(), key=lambda detail: detail['name'])
    arrays = [stored(np.asarray(values), detail) for values, detail in zip(feed, details, strict=True)]
    for array, detail in zip(arrays, details):
        if tuple(detail['shape']) != array.shape:
            interpreter.resize_tensor_input(detail['index'], array.shape)
    interpreter.allocate_tensors()
    for array, detail in zip(arrays, details):
        interpreter.set_tensor(detail['index'], array)
    interpreter.invoke()
    return [{detail['name']: describe(array) for array, detail in zip(arrays, details)},
            {detail['name']: describe(interpreter.get_tensor(detail['index']))
             for detail in interpreter.get_output_details()}]


def record(name, make):
    keras.utils.set_random_seed(zlib.crc32(name.encode()))
    file, feeds, settings = make()
    resolvers = tf.lite.experimental.OpResolverType
    resolver = resolvers.BUILTIN_WITHOUT_DEFAULT_DELEGATES if settings.pop('plain', False) else resolvers.AUTO
    interpreter = tf.lite.Interpreter(model_content=file, experimental_op_resolver_type=resolver)
    runs = [dict(zip(('inputs', 'outputs'), run(interpreter, feed))) for feed in feeds]
    return {'name': name, 'file': base64.b64encode(file).decode(), 'runs': runs, **settings}


def main(pattern=''):
    known = {case['name']: case for case in json.loads(gzip.decompress(TARGET.read_bytes()))} if pattern else {}
    makers = {**converted.CASES, **assembled.CASES}
    for name in filter(re.compile(pattern).search, makers):
        try:
            known[name] = record(name, makers[name])
        except Exception as error:
            print('FAILED', name, str(error)[:400])
    cases = [known[name] for name in makers if name in known]
    TARGET.write_bytes(gzip.compress(json.dumps(cases, separators=(',', ':')).encode(), mtime=0))


if __name__ == '__main__':
    main(*sys.argv[1:])
