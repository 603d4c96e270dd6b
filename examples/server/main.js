// node main.js model.onnx [labels.txt], and then: curl --data-binary @photo.webp http://127.0.0.1:8080/
import {readFileSync} from 'node:fs';
import {openClassifier} from './classifier.js';
import {photoServer} from './server.js';

const [model, labelsFile] = process.argv.slice(2);
if (!model) {
  console.error('Usage: node main.js <an ImageNet classifier in ONNX> [a file with a label on each line]');
  process.exit(1);
}

const labels = labelsFile
  ? readFileSync(labelsFile, 'utf8')
      .trim()
      .split(/\s*\n\s*/)
  : [];
const server = photoServer({...(await openClassifier(model)), labels});
server.listen(process.env.PORT ?? 8080, '127.0.0.1', () =>
  console.log(`POST photos to http://127.0.0.1:${server.address().port}/`),
);
