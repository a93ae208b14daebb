export { answerHook } from './hooks/answer.ts';
