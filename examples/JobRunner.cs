using System.Collections.Generic;

namespace Examples;

public sealed class Job
{
    public int Cost;
}

public sealed class JobRunner
{
    private int _budget;

    // A job that costs too much stays at the front of the queue.
    public void Run(Queue<Job> queue)
    {
        while (queue.Count > 0)
        {
            var job = queue.Peek();
            if (!CanExecute(job))
                continue;

            queue.Dequeue();
            _budget -= job.Cost;
        }
    }

    // Every path takes the job out, so this loop is `progress`.
    public void RunOrDrop(Queue<Job> queue)
    {
        while (queue.Count > 0)
        {
            var job = queue.Dequeue();
            if (!CanExecute(job))
                continue;

            _budget -= job.Cost;
        }
    }

    private bool CanExecute(Job job) => job.Cost <= _budget;
}
