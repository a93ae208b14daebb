// What the process of a background run uses to keep its log and its record.
export { type Recorder, startRecorder } from './background/recorder.ts';
