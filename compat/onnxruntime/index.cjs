// Tools that cannot follow the `require` learn of the default export from this line, which it then replaces.
exports.__esModule = exports.default = true;
module.exports = require('tenonjs/onnxruntime');
