/** If this is in Archon's own environment, Archon keeps its runs in that database. A run's value is the project's. */
export const DATABASE_VARIABLE = 'DATABASE_URL';
