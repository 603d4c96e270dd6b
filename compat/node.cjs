module.exports = require('tenonjs/compat/node');
